// What is compared, and how each is run.
import { assertClean, startHost } from '../__tests__/lab/index.mjs'

/** The lab's options for each column of the table. The host's own AGENTS.md loader runs in both peers. */
export function subjects(peer) {
  const reminder = peer && { id: 'prompt-reminder', name: peer }
  return {
    prompter: { plugin: true },
    host: { plugin: false },
    ...(reminder && { reminder: { plugin: false, patch: [{ insert: [reminder] }] } }),
  }
}

/** Gives `drive` a host as it is shipped, without its invariants. A failed turn fails the benchmark. */
export async function withHost(options, drive) {
  const host = await startHost({ invariants: false, ...options })
  try {
    const result = await drive(host)
    assertClean(host.record)
    return result
  } finally {
    await host.close()
  }
}

/** Like `withHost`, with the stopwatch mounted. */
export function withStopwatch({ patch = [], ...options }, drive) {
  const row = { id: 'stopwatch', name: new URL('inside/stopwatch.mjs', import.meta.url).href }
  return withHost({ ...options, patch: [...patch, { insert: [row] }] }, drive)
}

/** Plays steps and returns the stopwatch's lap for each model step in them. */
export async function laps(host, ...steps) {
  const take = { run: (ctx) => ctx.get('stopwatch').take() }
  await host.play(take)
  return host.play(...steps, take)
}

/** Calls a module of `inside/` in the host. */
export const inside = (name, args) => ({ run: new URL(`inside/${name}.mjs`, import.meta.url), args })

/** Measures all subjects at once, so it is for counts and not for times. */
export async function each(all, measure) {
  const measured = Object.entries(all).map(async ([name, subject]) => [name, await measure(subject, name)])
  return Object.fromEntries(await Promise.all(measured))
}
