// https://www.starlette.io/
import type { LibraryModel } from "../../models.ts";

const guards = "middleware[]";

export const starlette: LibraryModel = {
  library: "Starlette",
  language: "python",
  functions: {
    "starlette.routing.Route starlette.routing.WebSocketRoute": {
      parameters: ["path", "endpoint"],
      serves: { kind: "route", callback: "endpoint", name: "path", methods: "methods[]", alias: "name", guards },
    },
    "starlette.routing.Mount": {
      parameters: ["path", "app", "routes"],
      serves: { kind: "route", callback: "app routes", name: "path", guards },
    },
    "starlette.applications.Starlette": {
      makes: "starlette.applications.Starlette",
      parameters: ["debug", "routes"],
      serves: { kind: "route", callback: "routes", guards },
    },
    "starlette.middleware.Middleware fastapi.middleware.Middleware": { guards: "0", forwards: "0" },
    "starlette.authentication.requires": { authenticates: "permission" },
    "uvicorn.run": { parameters: ["app"], fires: [{ registry: "served", key: "app app@import" }] },
  },
  classes: {
    "starlette.applications.Starlette starlette.routing.Router": {
      methods: {
        __init__: { serves: { kind: "route", guards } },
        "route websocket_route": {
          parameters: ["path", "methods"],
          serves: { kind: "route", callback: "decorated", name: "path", methods: "methods[]" },
        },
        "add_route add_websocket_route": {
          parameters: ["path", "route", "methods"],
          serves: { kind: "route", callback: "route endpoint", name: "path", methods: "methods[]" },
        },
        mount: { parameters: ["path", "app"], serves: { kind: "route", callback: "app", name: "path" } },
        middleware: { registers: { registry: "before", key: "self", callback: "decorated 0" } },
        add_middleware: { registers: { registry: "before", key: "self", callback: "0" }, forwards: "0" },
        "exception_handler add_exception_handler on_event": {
          registers: { registry: "after", key: "self", callback: "decorated 1" },
        },
      },
    },
    "starlette.endpoints.*Endpoint": {
      handlers: { get: "GET", post: "POST", put: "PUT", patch: "PATCH", delete: "DELETE", "on_*": "*" },
    },
    "starlette.middleware.base.BaseHTTPMiddleware": { hooks: "dispatch" },
    "starlette.authentication.AuthenticationBackend": { hooks: "authenticate" },
    "starlette.exceptions.*": {},
    "starlette.templating.Jinja2Templates": {
      properties: { env: { makes: "jinja2.Environment" } },
      methods: { "TemplateResponse get_template": { calls: "0@template 1@template name@template" } },
    },
    "starlette.testclient.TestClient": {
      methods: {
        "get post put patch delete head options": { parameters: ["url"], requests: { url: "url", method: "member" } },
        "request stream": { parameters: ["method", "url"], requests: { url: "url", method: "method" } },
        websocket_connect: { parameters: ["url"], requests: { url: "url", method: "'*'" } },
      },
    },
  },
  inputs: {
    "starlette.requests.* starlette.websockets.WebSocket starlette.datastructures.UploadFile": "request",
    "starlette.*.dispatch(request) starlette.*.authenticate(*) @before(request)": "request",
  },
};
