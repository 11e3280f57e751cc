// https://fastapi.tiangolo.com/reference/
import type { LibraryModel } from "../../models.ts";

const guards = "dependencies[]";

export const fastapi: LibraryModel = {
  library: "FastAPI",
  language: "python",
  functions: {
    "fastapi.*Depends fastapi.*Security": {
      parameters: ["dependency"],
      injects: "dependency",
      returns: "dependency()",
    },
  },
  classes: {
    "fastapi.*FastAPI fastapi.*APIRouter": {
      extends: ["starlette.applications.Starlette"],
      methods: {
        __init__: { serves: { kind: "route", name: "prefix", guards: `${guards} middleware[]` } },
        "get post put patch delete head options trace": {
          parameters: ["path"],
          serves: { kind: "route", callback: "decorated", name: "path", methods: "member", guards },
          converts: true,
        },
        "api_route websocket": {
          parameters: ["path"],
          serves: { kind: "route", callback: "decorated", name: "path", methods: "methods[]", guards },
          converts: true,
        },
        "add_api_route add_api_websocket_route": {
          parameters: ["path", "endpoint"],
          serves: { kind: "route", callback: "endpoint", name: "path", methods: "methods[]", guards },
          converts: true,
        },
        include_router: {
          parameters: ["router"],
          serves: { kind: "route", callback: "router", name: "prefix", guards },
        },
      },
    },
    "fastapi.security.*Form*": {},
    "fastapi.security.*OAuth2* fastapi.security.*HTTP* fastapi.security.*APIKey* fastapi.security.*OpenIdConnect": {
      authenticates: "identity",
      enforcedBy: "auto_error",
      hooks: "__call__",
    },
    "fastapi.*Exception fastapi.*Response": {},
    "fastapi.templating.Jinja2Templates": { extends: ["starlette.templating.Jinja2Templates"] },
    "fastapi.testclient.TestClient": { extends: ["starlette.testclient.TestClient"] },
  },
  tables: { "*.dependency_overrides": "replacement" },
  constraints: {
    "fastapi.*Query fastapi.*Path fastapi.*Body fastapi.*Form fastapi.File fastapi.*Header fastapi.*Cookie": "free",
  },
  inputs: { "fastapi.*Request fastapi.*WebSocket fastapi.*UploadFile fastapi.security.*": "request" },
};
