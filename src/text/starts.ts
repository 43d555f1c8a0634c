/** As `startsWith`, which compares letter by letter, and so takes several times as long on a start such as a folder. */
export function hasStart(text: string, start: string): boolean {
  const last = start.length - 1;
  return last < 0 || (text.charCodeAt(last) === start.charCodeAt(last) && text.slice(0, start.length) === start);
}
