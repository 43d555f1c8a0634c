/**
 * One other character makes Node decode a whole script slowly, and hold it at twice the size. esbuild leaves them only in
 * comments, regexes and tagged templates. An escape means the same to a regex, so `String.raw` may hold one only in a pattern.
 * @param {string} code
 */
export function inAscii(code) {
  return code.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
