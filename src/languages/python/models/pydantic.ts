// https://docs.pydantic.dev/latest/api/base_model/
import type { LibraryModel } from "../../models.ts";

export const pydantic: LibraryModel = {
  library: "pydantic",
  language: "python",
  functions: {
    "pydantic.*validator": { marks: "validator" },
    "pydantic.*serializer pydantic.*computed_field": { marks: "serializer" },
    "pydantic.*parse_obj_as": { calls: "0", returns: "0()" },
  },
  classes: {
    "pydantic.*BaseModel pydantic.*RootModel pydantic.*GenericModel pydantic*BaseSettings sqlmodel.SQLModel": {
      validates: { into: "model_dump dict", by: "validator" },
      methods: {
        __init__: { calls: "self.validator self.model_post_init self.settings_customise_sources fields" },
        "model_validate* parse_obj parse_raw from_orm validate": { calls: "self.__init__", returns: "self()" },
        "model_construct construct": { returns: "self()" },
        "model_copy copy": { returns: "self" },
        "model_dump* dict json": { calls: "self.serializer" },
      },
    },
    "pydantic.*TypeAdapter": {
      methods: { __init__: { holds: "0" }, "validate_*": { calls: "held", returns: "held() any" } },
    },
  },
  constraints: {
    "builtins.str builtins.bytes builtins.object builtins.list builtins.dict typing*.Any typing*.List typing*.Dict pydantic.*Field pydantic.*constr pydantic.*conbytes pydantic.*conlist pydantic.*conset pydantic.*StringConstraints pydantic.*BaseModel sqlmodel.Field":
      "free",
    "pydantic.*Positive* pydantic.*Negative*": "ranged",
    "builtins.int builtins.float builtins.bool uuid.UUID datetime.* decimal.Decimal enum.* pydantic.*conint pydantic.*confloat pydantic.*condecimal pydantic.*condate pydantic.*UUID*":
      "parsed",
    "pydantic.*AfterValidator pydantic.*BeforeValidator pydantic.*PlainValidator pydantic.*WrapValidator re.compile pattern= regex= multiple_of= strict=True allow_inf_nan=False":
      "each",
    "max_length= max_items= le= annotated_types.MaxLen annotated_types.Le": "<=",
    "min_length= min_items= ge= annotated_types.MinLen annotated_types.Ge": ">=",
    "lt= annotated_types.Lt": "<",
    "gt= annotated_types.Gt": ">",
  },
};
