// Where the tools of the tests and the demo live: Node 24, pnpm and the real dsh host. `setup.mjs` installs them.
import { existsSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

export const checkout = resolve(fileURLToPath(new URL('..', import.meta.url)))

/** `DSH_LAB` lets several checkouts share one installation. */
export const labDir = resolve(process.env.DSH_LAB || join(checkout, '.lab'))

export const hostDir = join(labDir, 'host')
export const hostScript = join(hostDir, 'node_modules/@deepseek-ai/dsh/lib/bin.js')

export const windows = process.platform === 'win32'
export const nodePrefix = join(labDir, 'node')

/** The Node that runs the host: the lab's own where one was installed, else this one. */
export function hostNode() {
  const own = join(nodePrefix, windows ? 'node.exe' : 'bin/node')
  return existsSync(own) ? own : process.execPath
}

/** A `PATH` on which `node` and `pnpm` are the lab's. */
export function toolPath() {
  return [dirname(hostNode()), windows ? labDir : join(labDir, 'bin'), process.env.PATH].join(delimiter)
}
