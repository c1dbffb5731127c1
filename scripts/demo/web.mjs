// Plays the conversation on a host that stays up, and opens its web page.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { allText, startHost, systemText } from '../../__tests__/lab/index.mjs'
import { check, STEPS } from './conversation.mjs'

/** @param {{ open: boolean }} options */
export async function serve({ open }) {
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')])
  const host = await startHost({ permission: 'workspace-write', invariants: false, otherwise: describe })
  try {
    await host.api('workspace.create', { path: host.cwd })
    await host.play(...STEPS)
    check(host.record)
    console.log(`\nThe demo is at ${host.url}. Open the conversation there, or try /prompter and /pin. Ctrl+C ends it.`)
    if (open) openBrowser(host.url)
    await stopped
  } finally {
    await host.close()
  }
}

/**
 * What the scripted model says to anything typed in the page.
 * @param {import('../../__tests__/lab/index.mjs').Request} request
 */
function describe(request) {
  const sizes = `${allText(request).length} characters, ${systemText(request).length} of them in the system prompt`
  return { text: `I am a scripted model. I was sent ${request.messages.length} messages: ${sizes}.` }
}

/** @param {string} url */
function openBrowser(url) {
  const opener = process.platform === 'win32' ? 'explorer' : process.platform === 'darwin' ? 'open' : 'xdg-open'
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => console.log('No browser could be started; open that address yourself.'))
    .unref()
}
