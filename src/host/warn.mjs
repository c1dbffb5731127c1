// The one way that we speak on the terminal. The host's logger prints nothing there in the web profile.

/** @type {Set<string>} */
const said = new Set()

/**
 * Prints one line on stderr, once for the life of the process.
 * @param {string} text
 */
export function warn(text) {
  const line = `dsh-prompter: ${text.replace(/\s+/g, ' ').trim()}\n`
  if (!said.has(line)) process.stderr.write(line)
  said.add(line)
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error)
}
