import { describe, it } from "vitest";
import { check } from "./support.ts";

describe("a container passes on to its elements", () => {
  it("a copy, but not a move or a shared pointer's", () =>
    check(`struct Item { Item(const Item&) {} };
      using All = std::vector<Item>;
      struct Order { std::map<int, All> lines; };
      void f(All& from, All& to, Order& order, std::shared_ptr<Item>& shared) {
        All copy = from; //> Item::Item
        to = from; //> Item::Item
        Order other = order; //> Item::Item
        All moved = std::move(from);
        All& same = from;
        std::shared_ptr<Item> again = shared;
      }`));

  it("a comparison, as does a defaulted operator", () =>
    check(`struct Key { bool operator==(const Key&) const { return true; } bool operator<(const Key&) const { return true; } };
      struct Row { Key key; bool operator==(const Row&) const = default; }; //> Key::operator==
      void f(std::vector<Key>& a, std::list<Key>& b, Key& key, std::unique_ptr<Key>& p) {
        if (a != a) {} //> Key::operator==
        if (std::tie(key) < std::tie(key)) {} //> Key::operator<
        b.sort(); //> Key::operator<
        std::ranges::sort(a); //> Key::operator<
        std::ranges::sort(a, [](const Key&, const Key&) { return true; });
        if (p == p) {}
      }`));

  it("the arguments from which one is made in place", () =>
    check(`struct Item { Item() {} Item(int) {} };
      void f(std::map<int, Item>& map, std::variant<long, Item>& either, std::optional<Item>& maybe, Item* place) {
        map.try_emplace(1, 2); //> Item::Item(int)
        either.emplace<Item>(2); //> Item::Item(int)
        either.emplace<long>(2);
        maybe = 2; //> Item::Item(int)
        maybe = std::nullopt;
        std::construct_at(place, 2); //> Item::Item(int)
        std::make_unique<Item[]>(2); //> Item::Item()
      }`));
});

it("a container's template arguments may be deduced", () =>
  check(`struct Pump { void start() {} };
    void f(Pump* pump, std::vector<Pump>& all) {
      std::vector one{pump};
      std::span view{all};
      one[0]->start(); //> Pump::start
      view[0].start(); //> Pump::start
    }`));

it("loops, bindings and the library find a class's own ways in", () =>
  check(`struct Ring { void push_back(int) {} int size() const { return 0; } template <int I> int get() { return I; } };
    int* begin(Ring&) { return 0; } int* end(Ring&) { return 0; }
    void f(Ring& ring) {
      for (int n : ring) {} //> begin | end
      auto& [first, last] = ring; //> Ring::get
      std::size(ring); //> Ring::size
      std::back_inserter(ring); //> Ring::push_back
    }`));

it("a declared condition, a switch and an index convert their operand", () =>
  check(`struct Result { explicit operator bool() const { return true; } };
    struct Mode { operator int() const { return 0; } };
    void f(Result& given, Mode& mode, int* table) {
      if (auto& result = given) {} //> Result::operator bool
      if (auto& result = given; true) {}
      switch (mode) {} //> Mode::operator int
      table[mode] = 1; //> Mode::operator int
    }`));
