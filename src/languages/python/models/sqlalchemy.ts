// https://docs.sqlalchemy.org/en/20/orm/
import type { LibraryModel } from "../../models.ts";

const RECORD = "sqlalchemy.orm.DeclarativeBase";
const SESSION = "sqlalchemy.orm.Session";
/** Statements, queries and results all come down to rows of the class that they were made for. */
const ROWS = "sqlalchemy.orm.Query";
/** Whether it gives one record or a list of them depends on the foreign keys, so it is taken for both. */
const RELATION = "sqlalchemy.orm.Relationship";

export const sqlalchemy: LibraryModel = {
  library: "SQLAlchemy",
  language: "python",
  functions: {
    "sqlalchemy.*declarative_base": { makes: RECORD },
    "sqlalchemy.select sqlalchemy.*.select sqlmodel.select": { makes: ROWS, holds: "0" },
    "sqlalchemy.orm.relationship": { makes: RELATION, holds: "0 0@class" },
    "sqlalchemy.orm.validates sqlalchemy.orm.reconstructor": { marks: "validator" },
    "sqlalchemy.event.listens_for": { registers: { registry: "sql-event", key: "1", callback: "decorated" } },
    "sqlalchemy.event.listen": { registers: { registry: "sql-event", key: "1", callback: "2" } },
  },
  classes: {
    [`${RECORD} sqlalchemy.orm.DeclarativeBaseNoMeta sqlalchemy.orm.MappedAsDataclass`]: {
      isRecord: true,
      properties: { query: { makes: ROWS, holds: "owner" } },
      methods: { __init__: { calls: "self.validator fields" } },
    },
    "flask_sqlalchemy.SQLAlchemy": {
      properties: { Model: { makes: RECORD }, session: { makes: SESSION } },
      methods: { select: { makes: ROWS, holds: "0" }, get_or_404: { returns: "0()" } },
    },
    "sqlalchemy.orm.Mapped sqlalchemy.orm.base.Mapped": { methods: { __get__: { returns: "held()" } } },
    [RELATION]: { methods: { __get__: { returns: "held()", makes: ROWS, holds: "held" } } },
    "sqlalchemy.*Session sqlalchemy.orm.scoped_session sqlmodel.Session": {
      methods: {
        query: { makes: ROWS, holds: "0" },
        "execute exec scalars stream*": { makes: ROWS, holds: "0.held" },
        scalar: { returns: "0.held()" },
        "get get_one": { returns: "0()" },
        merge: { returns: "0" },
        // What is added or deleted fires its events at the next flush, which may be on an untouched line.
        "add add_all delete commit flush": { fires: [{ registry: "sql-event" }] },
      },
    },
    "sqlalchemy.*Query sqlalchemy.*Select sqlalchemy.*Result": {
      methods: {
        "first one one_or_none scalar scalar_one* get *_or_404 __iter__ __getitem__": { returns: "held()" },
        "all scalars unique filter* where join outerjoin options order_by group_by limit offset distinct select_from with_for_update":
          { returns: "self" },
      },
    },
    "sqlalchemy.*TypeDecorator": { hooks: "process_* load_dialect_impl" },
  },
  sinks: { "sqlalchemy.text sqlalchemy.*.text *.exec_driver_sql": "sql" },
};
