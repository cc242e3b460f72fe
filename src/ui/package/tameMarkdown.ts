// Well above the longest real descriptions.
const MAX_LENGTH = 200_000;
const MAX_LINES = 4000;
// The parser compares each mark of a paragraph with those before it.
const MAX_COMPARISONS = 10_000_000;
const DEEPLY_NESTED = /^(?:[ \t]{0,8}(?:>|(?:[-+*]|\d{1,9}[.)])[ \t])){30}|^[ \t]{200}/m;

/** Whether it can be rendered without freezing the tab. */
export function isTame(markdown: string): boolean {
  if (
    markdown.length > MAX_LENGTH ||
    markdown.split(/\r?\n|\r/).length > MAX_LINES ||
    DEEPLY_NESTED.test(markdown)
  )
    return false;
  const marks = markdown.split(/\n[ \t\r]*\n/).map((block) => block.match(/[*_~]+|[[\]`]/g)?.length ?? 0);
  return marks.reduce((sum, count) => sum + count ** 2, 0) <= MAX_COMPARISONS;
}
