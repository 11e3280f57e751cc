import { test } from "vitest";
import { check } from "./support.ts";

test("an Angular template calls what its bindings name, and its text calls nothing", () =>
  check(
    `
    import { Component } from "@angular/core";
    export class Cart { clear() {} }
    export class Row { archive() {} }
    @Component({
      templateUrl: "list.component.html",      //> import:list.component.html
    })
    export class List {
      constructor(readonly cart: Cart) {}
      get total() { return 1; }
      save() {}
      isOpen() {}
    }
    @Component({ template: \`
      <a (click)="save()">                     //> Inline.save
    \` })
    class Inline { save() {} }
    --- list.component.html
    <p title="save()">save() the total</p>     //>
    <a (click)="save(); cart?.clear()">        //> List.save, Cart.clear
      {{ 1 +
         total | number }}                     //> List.total
    @if (isOpen()) {                           //> List.isOpen
    <b *ngIf="row.archive()" [id]="'total'">   //> Row.archive?
    `,
    "list.component.ts",
  ));
