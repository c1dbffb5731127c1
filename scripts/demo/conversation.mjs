// The conversation of the demo. A labelled step makes one request.

export const STEPS = [
  { label: 'First turn', say: 'What does this project do?', replies: [{ text: 'It prints a greeting.' }] },
  { label: 'Second turn', say: 'Is it tested?', replies: [{ text: 'Not yet.' }] },
  { command: '/plan' },
  { label: 'Plan mode on', say: 'Plan the tests.', replies: [{ text: 'One test, for the greeting.' }] },
  { command: '/plan off' },
  { label: 'Plan mode off', say: 'Go ahead.', replies: [{ text: 'The test passes.' }] },
  { command: '/compact' },
  { label: 'After /compact', say: 'What is left?', replies: [{ text: 'Nothing.' }] },
]

/**
 * Throws unless a run went through.
 * @param {import('../../__tests__/lab/index.mjs').Run} run
 */
export function check({ code, output, turns }) {
  const failed = turns.find((turn) => turn.kind !== 'completed')
  if (code !== 0 || failed) throw new Error(`The conversation failed: ${JSON.stringify(failed ?? { code })}\n${output}`)
}
