export interface TreeNode {
  readonly text: string;
  /** Further lines of its text. */
  readonly more?: readonly string[];
  readonly children: TreeNode[];
}

/** Draws a tree with box characters. It keeps its own stack, as a call chain can be deeper than ours. */
export function treeLines(root: TreeNode): string[] {
  const lines: string[] = [];
  const pending = [{ node: root, branch: "", trunk: "" }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, branch, trunk } = next;
    lines.push(branch + node.text);
    for (const line of node.more ?? []) lines.push(trunk + line);
    for (const [i, child] of node.children.toReversed().entries()) {
      pending.push({
        node: child,
        branch: trunk + (i === 0 ? "└─ " : "├─ "),
        trunk: trunk + (i === 0 ? "   " : "│  "),
      });
    }
  }
  return lines;
}
