// Reads a pull request and its feedback as GitHub's API, `gh` and GitLab's API export them.

import { isId } from "../../git/ids.ts";
import {
  type Account,
  type Comment,
  type Feedback,
  type HostedPullRequest,
  type InlineComment,
  NO_PULL_REQUEST,
  type Remark,
  type Review,
} from "../../review/pull-request.ts";
import { uniqueBy } from "../../support/collections.ts";
import { DiffreachError } from "../../support/errors.ts";
import { type Field, isRecord } from "../readers/field.ts";
import { parseDocuments, pick, readText } from "./json-files.ts";

/** A file that is not JSON is the description itself, and its first line the title. */
export function readPullRequest(file: string): HostedPullRequest {
  const text = readText(file, "--pull");
  if (!/^\s*(\[\s*)?\{/.test(text) && !file.endsWith(".json")) {
    const title = /^[#\s]*(.{1,200})/u.exec(text)?.[1]?.trimEnd() ?? null;
    return { ...NO_PULL_REQUEST, title, body: title === null ? null : text };
  }
  const [pull, another] = parseDocuments(text, file);
  if (!pull || another) throw new DiffreachError(`${file} does not hold one pull request`, EXPORT);
  if (!["title", "body", "description", "number"].some((name) => pick(pull, name).exists)) {
    throw pull.get("title").error("is missing", EXPORT);
  }
  const [milestone, files] = [pick(pull, "milestone"), pick(pull, "files")];
  return {
    number: pick(pull, "number", "iid").integer() ?? null,
    state: textOf(pull, "state")?.toLowerCase() ?? null,
    title: textOf(pull, "title"),
    body: textOf(pull, "body", "description"),
    draft: pick(pull, "draft", "isDraft").flag() ?? false,
    author: authorOf(pull),
    labels: pick(pull, "labels")
      .items()
      .map((label) => ({ name: nameIn(label, "name") })),
    milestone: milestone.exists
      ? { number: pick(milestone, "number", "iid").integer() ?? null, title: textOf(milestone, "title") }
      : null,
    createdAt: textOf(pull, "createdAt"),
    updatedAt: textOf(pull, "updatedAt"),
    head: headOf(pull),
    changedPaths: files.exists ? files.items().map((one) => nameIn(one, "path", "filename")) : undefined,
  };
}

const EXPORT = "Export it with `gh pr view --json number,title,body,author,headRefOid`, or pass its text.";

/** Any mix of comments, reviews and inline comments. One that several files hold counts once. */
export function readFeedback(files: readonly string[]): Feedback {
  const items = files.flatMap((file) => parseDocuments(readText(file, "--feedback"), file)).flatMap(remarksIn);
  const [comments, reviews, inline]: [Comment[], Review[], InlineComment[]] = [[], [], []];
  for (const [index, item] of items.entries()) {
    const id = idOf(pick(item, "id", "databaseId")) ?? `unnamed-${index + 1}`;
    const remark = { id, author: authorOf(item), body: textOf(item, "body") };
    const dates = { createdAt: textOf(item, "createdAt"), updatedAt: textOf(item, "updatedAt") };
    const path = textOf(item, "path") ?? item.get("position", "new_path").text();
    if (path) inline.push({ ...remark, path, ...placeOf(item), ...dates });
    else if (pick(item, "state").exists) reviews.push({ ...remark, ...reviewOf(item) });
    else comments.push({ ...remark, ...dates });
  }
  const distinct = <Item extends Remark>(remarks: Item[]): Item[] => uniqueBy(remarks, ({ id }) => String(id));
  return { comments: distinct(comments), reviews: distinct(reviews), inline: distinct(inline) };
}

const LISTS = ["comments", "reviews", "inline", "notes"];

function remarksIn(field: Field): Field[] {
  if (Array.isArray(field.value)) return field.items().flatMap(remarksIn);
  const lists = LISTS.map((name) => pick(field, name)).filter(({ exists }) => exists);
  if (lists.length > 0) return lists.flatMap((list) => list.items()).flatMap(remarksIn);
  if (!Object.keys(field.record()).some((key) => key.toLowerCase() === "body")) {
    throw field.get("body").error("is missing", 'Give a list of comments, or {"comments", "reviews", "inline"}.');
  }
  // GitLab lists pushes and label changes among the notes.
  return field.get("system").value === true ? [] : [field];
}

function placeOf(item: Field): Omit<InlineComment, keyof Comment | "path"> {
  const lineOf = (name: string): number | null => pick(item, name).integer() ?? null;
  const sideOf = (name: string): string | null => textOf(item, name)?.trim().toUpperCase() ?? null;
  return {
    line: lineOf("line") ?? item.get("position", "new_line").integer() ?? null,
    side: sideOf("side"),
    startLine: lineOf("startLine"),
    startSide: sideOf("startSide"),
    originalLine: lineOf("originalLine"),
    originalStartLine: lineOf("originalStartLine"),
    commitId: textOf(item, "commitId"),
    originalCommitId: textOf(item, "originalCommitId"),
    inReplyToId: idOf(pick(item, "inReplyToId")),
  };
}

function reviewOf(item: Field): Omit<Review, keyof Remark> {
  return {
    state: textOf(item, "state"),
    submittedAt: textOf(item, "submittedAt"),
    commitId: textOf(item, "commitId") ?? item.get("commit", "oid").text() ?? null,
  };
}

function headOf(pull: Field): string | undefined {
  const named = pick(pull, "headRefOid", "headSha", "head", "sha");
  const field = isRecord(named.value) ? named.get("sha") : named;
  const head = field.text();
  if (head !== undefined && !isId(head)) throw field.malformed("a commit id");
  return head;
}

function authorOf(item: Field): Account | null {
  const author = pick(item, "author", "user");
  if (!author.exists) return null;
  if (!isRecord(author.value)) return { login: author.text() ?? "", id: null, type: null };
  const login = textOf(author, "login", "username", "name") ?? "";
  return { login, id: idOf(pick(author, "id")), type: textOf(author, "type") };
}

/** Hosts write a label or a file as its name, or as an object that has one. */
function nameIn(item: Field, key: string, ...otherKeys: string[]): string {
  return (isRecord(item.value) ? pick(item, key, ...otherKeys) : item).required("a name").text() ?? "";
}

function idOf(field: Field): string | number | null {
  return typeof field.value === "number" ? field.value : field.text() || null;
}

function textOf(record: Field, name: string, ...otherNames: string[]): string | null {
  return pick(record, name, ...otherNames).text() || null;
}
