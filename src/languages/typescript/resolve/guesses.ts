// The methods that a call on an unknown object may be of, by name alone.
import type { CodeSymbol } from "../../resolver.ts";
import { isTypeScriptTest } from "../conventions.ts";
import { FACT_KEY, type TermId } from "../detail.ts";
import { typesIn } from "../syntax.ts";
import { type Answers, functionsIn } from "./answers.ts";

/** Those of the language's own objects, and of requests, streams and elements. */
const COMMON = typesIn(
  "add append apply assign at bind call catch clear clone close concat create debug delete destroy emit end entries " +
    "error every exec fill filter finally find flat focus forEach from get has hasOwnProperty includes indexOf info " +
    "join json keys log map match next off on once open parse pipe pop push read reduce reject remove replace resolve " +
    "send set shift slice some sort splice split status test text then toJSON toString trim unshift valueOf values warn write",
);

/**
 * A common name needs a reason: the method is in this file, or the object is named after its class or its file.
 *   reply.send(body)    // `Reply.send`, and not `Socket.send`
 */
export function guessesFor(answers: Answers, object: TermId, name: string): CodeSymbol[] {
  const { inference, unit: own } = answers;
  const { program } = inference;
  const receiver = own.term(object);
  const hint = ("name" in receiver ? receiver.name : "").replace(/^[_#]+/, "").toLowerCase();
  const isLikely = ({ path, qualifiedName }: CodeSymbol): boolean =>
    path === own.path ||
    (hint.length > 2 &&
      [qualifiedName.split(".").at(-2), path.replace(/^.*\/|\..*$/g, "")].some((owner) =>
        owner?.toLowerCase().endsWith(hint),
      ));

  const paths = program.pathsWith(FACT_KEY.code(name)).filter((path) => path === own.path || !isTypeScriptTest(path));
  const methods = paths.flatMap((path) => {
    const unit = program.unit(path);
    return unit?.methodsNamed(name).flatMap((id) => functionsIn(answers.valuesOf(id, inference.rootOf(unit)))) ?? [];
  });
  return COMMON.has(name) || name.startsWith("#") ? methods.filter(isLikely) : methods;
}
