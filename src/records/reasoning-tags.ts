const opening = /^\s*(?:<(think|thinking|thought|reasoning)>|\[THINK\])/i;

/**
 * A message's text without the reasoning that it opens with. A block that never closes was cut off before any answer.
 * Tags further on are left alone, since removing what a reply only mentions could hide a violation.
 */
export function withoutReasoning(text: string): string {
  let rest = text;
  for (let opened = opening.exec(rest); opened; opened = opening.exec(rest)) {
    const closed = new RegExp(opened[1] ? `</${opened[1]}>` : String.raw`\[/THINK\]`, 'i').exec(rest);
    rest = closed ? rest.slice(closed.index + closed[0].length).trimStart() : '';
  }
  return rest;
}

/** Whether a closing tag stands outside Markdown code, where it may end reasoning or be part of the reply. */
export function hasStrayClosingTag(text: string): boolean {
  const closing = /<\/think(?:ing)?>/i;
  return closing.test(text) && closing.test(text.replace(/```[^]*?```|`[^`\n]*`/g, ' '));
}
