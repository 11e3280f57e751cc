// https://react.dev/reference/react
import type { LibraryModel } from "../../models.ts";

export const react: LibraryModel = {
  library: "React",
  language: "typescript",
  objects: { "React preact preact/hooks preact/compat": "react" },
  functions: {
    "react.memo react.forwardRef": { returns: "0", passes: ["held"] },
    "react.useCallback react.useEffectEvent react.useDeferredValue": { returns: "0" },
    "react.useMemo": { returns: "0() held" },
    "react.lazy": { returns: "0().default" },
    "react.useSyncExternalStore": { returns: "1()" },
    "react.useState": { makes: "react.State", holds: "0 0()" },
    "react.useReducer": { makes: "react.State", holds: "0() 1" },
    "react.useRef react.createRef": { makes: "react.RefObject", holds: "0" },
    "react.createContext": { makes: "react.Context", holds: "0" },
    "react.useContext react.use": { returns: "0[]" },
    "react.createElement": { calls: "0" },
    "react.use*Effect": { passes: [] },
  },
  classes: {
    "react.State": { properties: { "0": { returns: "held" }, "1": { returns: "'setter'" } } },
    "react.*RefObject react.Ref react.ForwardedRef": { properties: { current: { returns: "held" } } },
    "react.Context": { properties: { value: { returns: "held" }, "Provider Consumer": { returns: "self" } } },
    "react.Component react.PureComponent": {
      properties: { "props state": { returns: "held" } },
      methods: { setState: { passes: ["held", "held"] } },
      hooks: "render component* UNSAFE_component* shouldComponentUpdate getSnapshotBeforeUpdate getDerivedStateFrom*",
    },
  },
};
