// https://flask.palletsprojects.com/en/stable/api/
import type { FunctionModel, LibraryModel } from "../../models.ts";

const LOGIN: FunctionModel = { authenticates: "identity", returns: "0" };

export const flask: LibraryModel = {
  library: "Flask",
  language: "python",
  functions: {
    "flask.render_template flask.stream_template quart.render_template": {
      calls: "0@template",
      fires: [{ registry: "template-context" }],
    },
    "flask_login.*login_required flask_security.*auth*_required flask_security.*login_required": LOGIN,
    "flask_jwt_extended.*jwt_required": { ...LOGIN, waivedBy: "optional" },
    "flask_security.*roles_* flask_security.*permissions_*": { authenticates: "permission" },
    "werkzeug.utils.import_string": { calls: "0@import", returns: "0@import any" },
  },
  classes: {
    "flask.Flask flask.app.Flask quart.Quart": {
      extends: ["flask.Blueprint"],
      properties: { jinja_env: { makes: "jinja2.Environment" } },
      methods: {
        run: { fires: [{ registry: "served", key: "self" }] },
        test_client: { makes: "flask.testing.FlaskClient" },
      },
    },
    "flask.*Blueprint quart.Blueprint": {
      methods: {
        __init__: { serves: { kind: "route", name: "url_prefix" } },
        route: {
          parameters: ["rule"],
          serves: { kind: "route", callback: "decorated", name: "rule", methods: "methods[]", alias: "endpoint" },
        },
        "get post put patch delete": {
          parameters: ["rule"],
          serves: { kind: "route", callback: "decorated", name: "rule", methods: "member", alias: "endpoint" },
        },
        add_url_rule: {
          parameters: ["rule", "endpoint", "view_func"],
          serves: { kind: "route", callback: "view_func", name: "rule", methods: "methods[]", alias: "endpoint" },
        },
        register_blueprint: {
          parameters: ["blueprint"],
          serves: { kind: "route", callback: "blueprint", name: "url_prefix", renames: true },
        },
        "before_request before_app_request": {
          registers: { registry: "before", key: "self", callback: "decorated 0" },
        },
        "after_request after_app_request teardown_request teardown_app_request teardown_appcontext errorhandler app_errorhandler":
          {
            registers: { registry: "after", key: "self", callback: "decorated 0" },
          },
        "template_filter template_global app_template_filter app_template_global": {
          parameters: ["name"],
          registers: { registry: "template-function", key: "name", callback: "decorated" },
        },
        "context_processor app_context_processor": {
          registers: { registry: "template-context", key: "self", callback: "decorated 0" },
        },
      },
    },
    "flask.views.*View flask_restful.Resource flask_restx.Resource": {
      handlers: { get: "GET", post: "POST", put: "PUT", patch: "PATCH", delete: "DELETE", dispatch_request: "*" },
      guards: "self.decorators[] self.method_decorators[]",
      methods: { as_view: { returns: "self", calls: "self" } },
    },
    "flask.testing.FlaskClient": {
      methods: {
        "get post put patch delete head options": { parameters: ["path"], requests: { url: "path", method: "member" } },
        open: { parameters: ["path"], requests: { url: "path", method: "method" } },
      },
    },
    "flask_wtf.*CSRFProtect": { methods: { exempt: { exempts: "forgery", returns: "0" } } },
    "flask_httpauth.*Auth": { methods: { login_required: { ...LOGIN, waivedBy: "optional" } } },
    "blinker.*Signal": {
      methods: {
        "connect connect_via": { registers: { registry: "signal", key: "self", callback: "decorated 0" } },
        "send send_async": { fires: [{ registry: "signal", key: "self", forwards: true }] },
      },
    },
  },
  inputs: { "flask.request flask.globals.request quart.request flask.Request werkzeug.*.Request": "request" },
  constraints: { "<string>": "free", "<float> <any(*>": "parsed", "<int(*> <float(*>": "ranged" },
  sinks: { "flask.render_template_string flask.stream_template_string": "eval" },
};
