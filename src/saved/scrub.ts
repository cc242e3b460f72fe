export const REDACTED = '[redacted]';

const PASSWORD = 'pass(?:word|wd|phrase)|[_.-]pass|pwd';
const SECRET_NAME = `${PASSWORD}|secret|token|credentials?|auth|(?:api|access|account|private|secret)[_-]?key`;
// Also as it looks inside other JSON. One that was cut short runs to the end of its line.
const QUOTED = String.raw`\\"(?:(?!\\").)*(?:\\")?|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?`;
const VALUE = String.raw`${QUOTED}|[^\s"']+`;

/** Each has one group, which stays. The rest of its match goes. */
const CREDENTIALS = [
  /(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)[^]*?(?:-----END [A-Z ]+-----|$)/g,
  // Before the host of a URL or a DSN. An image has a colon before an @ too.
  /(:\/\/)(?:[^\s/:"]*:(?!\d+\/)[^\s"]{0,300}|[^\s/"]+)(?=@(?!sha\d+:))/g,
  /((?:^|[\s"'=(])[\w.-]{1,100}:)(?!\/\/)[^\s"]{1,300}(?=@(?!sha\d+:))/g,
  /(:\/\/[^\s?"]{1,2000}\?)(?!timeout=\w+["\\\s])[^\s"\\]+/g,
  /(hooks\.slack\.com\/|\/api\/webhooks\/|\.webhook\.office\.com\/)[^\s"\\]+/g,
  /\b((?:Bearer|Basic) |[aA]uthorization: \w+ )(?![A-Z]?[a-z]+\b)[\w+/=.~-]+/g,
  new RegExp(`((?:${SECRET_NAME})=|--[\\w-]{0,50}(?:${SECRET_NAME}) )(?:${VALUE})`, 'gi'),
  new RegExp(`((?:${SECRET_NAME}|\\bvalue)(?:\\\\?["']: ?|:)|(?:${PASSWORD})(?: is)? )(?:${QUOTED})`, 'gi'),
  // In "failed to fetch token: unexpected status", what follows is the next error.
  new RegExp(`((?:${PASSWORD}): |(?:${SECRET_NAME}): (?![a-z]+ ))(?:${VALUE})`, 'gi'),
  /\b(eyJ|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sha256~|AKIA|ASIA|hvs\.|sk-(?=\S*[A-Z]))[\w.-]{10,}/g,
];

// It ends the names of the roles and bindings that OLM makes.
const OLM_HASH = /^-[A-Za-z\d]{35,38}$/;

/** A generated key mixes letters of both cases with digits. */
function looksRandom(word: string): boolean {
  const letters = word.match(/[a-z]+/g) ?? [];
  const count = (pattern: RegExp) => word.match(pattern)?.length ?? 0;
  const isCamelCase = letters.join('').length >= 3 * count(/[A-Z]/g);
  return letters.length > 0 && count(/[A-Z]/g) >= 4 && count(/\d+/g) >= (isCamelCase ? 4 : 1);
}

/** Without whatever has the form of a credential. A secret that looks like any other word stays. */
export const scrub = (text: string): string =>
  CREDENTIALS.reduce((rest, pattern) => rest.replace(pattern, `$1${REDACTED}`), text).replace(
    /-?[A-Za-z\d+]{24,}={0,2}/g,
    (word) => (looksRandom(word) && !OLM_HASH.test(word) ? REDACTED : word),
  );
