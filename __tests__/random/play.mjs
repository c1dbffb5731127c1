// Plays a script on the real host, and keeps a journal of what the user did and at which point on the wire.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startHost, systemText } from '../lab/index.mjs'
import { GUIDANCE, READABLE } from './generate.mjs'

export const BOOTSTRAP = { systemPrompt: 'You are warming up.', message: 'Look around and answer "Ready."' }

/** What a tool result holds once `path` has really been read. */
export const contentOf = (path) => `the content of ${path}`

const LOG = `${'log '.repeat(200)}\n`.repeat(12)
const SHELL = process.platform === 'win32' ? 'pwsh' : 'bash'
const CONTEXT_WINDOW = { standard: 20_000, code: 28_000 }

/** Returns the lab's record with a `journal`, whose entries say in `at` how many requests came before them. */
export async function play({ setting, actions }) {
  const player = new Player(setting)
  await player.start()
  const { host, journal } = player
  try {
    for (const action of actions) await player.act(action)
    player.inspectFiles()
  } catch (error) {
    player.note({ crashed: error.message })
  } finally {
    await host.close()
  }
  return { ...host.record, journal }
}

class Player {
  journal = []
  #setting
  /** The text of each piece of guidance that is set. */
  #texts = new Map()
  #turn = { moves: [] }

  constructor(setting) {
    this.#setting = setting
  }

  async start() {
    const { preset, row } = this.#setting
    const files = READABLE.map((path) => [`repo/${path}`, `${contentOf(path)}\n${path.endsWith('.log') ? LOG : ''}`])
    this.host = await startHost({
      preset,
      config: this.#config(row),
      contextWindow: CONTEXT_WINDOW[preset],
      files: Object.fromEntries(files),
      env: { NODE_OPTIONS: '--disable-warning=ExperimentalWarning' },
      otherwise: (request) => this.#reply(request),
    })
    this.note({ keep: row.keep })
  }

  note(fact) {
    this.journal.push({ at: this.host.requests.length, ...fact })
  }

  async act(action) {
    const { host } = this
    this.note({ action })
    if (action.say) {
      this.#turn = { ...action, moves: [...action.moves] }
      const tasks = action.moves.filter((move) => move.delegate)
      const children = Object.fromEntries(tasks.map(({ task, moves }) => [task, moves.map((one) => this.#move(one))]))
      for (const typed of action.say) this.note({ typed })
      await host.play({ say: action.say, children })
      this.#turn = { moves: [] }
    } else if (action.set) {
      await host.play(...this.#change(action))
    } else if (action.report) {
      this.note({ report: await host.play({ command: '/prompter' }) })
    } else if (action.restart) {
      await host.play({ restart: { config: this.#config(action.restart) } })
      this.note({ keep: action.restart.keep })
    } else if (action.uninstall) {
      this.note({ removed: true, typed: 'Still there?' })
      await host.play({ restart: { plugin: false, config: null } }, { say: 'Still there?' })
    } else if (action.compact) {
      await host.play({ command: '/compact' })
    } else if ('plan' in action) {
      await host.play({ command: action.plan ? '/plan' : '/plan off' })
    } else {
      await host.play(action.open ? { open: {} } : action)
    }
  }

  inspectFiles() {
    for (const [key, text] of this.#texts) {
      const { file, head = '' } = GUIDANCE[key]
      if (file && readFileSync(join(this.host.cwd, file), 'utf8') !== head + text) this.note({ edited: file })
    }
  }

  #config({ position, keep }) {
    const { preset, roles, bootstrap } = this.#setting
    return {
      position,
      keep: ['deployment:persona*', ...keep],
      instructions: { presets: [preset] },
      roles: { presets: roles ? [preset] : [], sections: { 'lab:*': 'both' } },
      bootstrap: { presets: bootstrap ? [preset] : [], ...BOOTSTRAP },
    }
  }

  #reply(request) {
    if (request.child) return {}
    if (systemText(request) !== BOOTSTRAP.systemPrompt) return this.#move(this.#turn.moves.shift() ?? {})
    const { inBootstrap } = this.#turn
    this.#turn.inBootstrap = undefined
    return { text: 'Ready.', ...this.#move(inBootstrap ?? {}) }
  }

  /** One move of the model, as a reply. */
  #move({ read, shell, delegate, task, pinAdd, meanwhile, long, cancel, kill, overflow, status }) {
    if (cancel || kill) return { during: [{ cancel, kill }], interrupted: true }
    if (overflow || status) return { overflow, status }
    if (long) return { text: 'A long answer. '.repeat(1200) }
    if (meanwhile?.steer) this.note({ typed: meanwhile.steer, steered: true })
    const during = meanwhile && (meanwhile.steer ? [meanwhile] : this.#change(meanwhile))
    if (read) return { during, ...this.#call('read', { file_path: read }) }
    if (shell) return { during, ...this.#call(SHELL, { command: `cat ${shell}`, description: 'Show a file' }) }
    if (pinAdd) {
      const unpin = this.#change({ set: pinAdd.set, text: null })
      this.#remember(pinAdd)
      return { during: unpin, ...this.#call('pin_add', { text: pinAdd.text }) }
    }
    if (!delegate) return { during }
    const args = { description: 'Help out', prompt: task, run_in_background: delegate === 'background' }
    return this.#call(delegate === 'fork' ? 'subagent_fork' : 'subagent', args)
  }

  #call(tool, args) {
    if (this.#setting.preset !== 'code') return { tool, args }
    const code = `return await tools.${tool}(${JSON.stringify(args)})`
    return { tool: 'run_code', args: { code, description: 'Call a tool' } }
  }

  #remember({ set, text }) {
    if (text === null) this.#texts.delete(set)
    else this.#texts.set(set, text)
    this.note({ set, text })
  }

  /** Journals a change of guidance, and returns the steps that make it. */
  #change({ set: key, text }) {
    const { source, file, head = '' } = GUIDANCE[key]
    const existed = this.#texts.has(key)
    this.#remember({ set: key, text })
    if (source === 'section') return [{ section: { name: key, text } }]
    if (source === 'prompt') return [{ write: join(this.host.home, 'prompter/settings.yaml'), text: this.#settings() }]
    if (source === 'file') return text === null ? [{ remove: existed && file }] : [{ write: file, text: head + text }]
    const unpin = this.#pins().filter((pin) => pin.text.startsWith(`[[${key}#`))
    return [...unpin.map(({ id }) => `/unpin ${id}`), ...(text ? [`/pin ${text}`] : [])].map((command) => ({ command }))
  }

  #settings() {
    const prompts = [...this.#texts].flatMap(([id, text]) => {
      const { source, trigger = 'always', audience, keyword, path } = GUIDANCE[id]
      const conditions = { keywords: keyword && [keyword], paths: path && [path] }
      return source === 'prompt' ? { id, text, trigger, audience, ...conditions } : []
    })
    return JSON.stringify({ prompts })
  }

  #pins() {
    const store = join(this.host.home, 'pinboard/pins.jsonl')
    const lines = existsSync(store) ? readFileSync(store, 'utf8').split('\n') : []
    return lines.filter(Boolean).flatMap((line) => (JSON.parse(line).text ? JSON.parse(line) : []))
  }
}
