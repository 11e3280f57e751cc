// How Django, REST framework, pydantic, FastAPI and Typer declare a field or a parameter. A flow graph depends on its
// blob alone, so this goes by spelling, and the settings cannot add to it.

export const DECLARATIONS = {
  callee: /Field$|^(?:Query|Path|Body|Form|Header|Cookie|Option|Argument)$/,
  /** The keywords that only describe it to people. */
  description: /^(?:description|title|examples?|help|help_text|label|verbose_name)$/,
};
