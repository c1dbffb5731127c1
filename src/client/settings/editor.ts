import { createContext, useContext } from 'react'
import type { Config, Note, Problem, Stored } from '../../host/web/api'
import type { Call } from '../api'
import { isSame, isWithin, type Path, withAt } from './paths'

export interface EditorState {
  /** The settings that the draft started from. */
  stored?: Stored
  draft?: Config
  dirty: boolean
  /** What the last save refused, less what has been edited since. */
  refused: Problem[]
  phase: 'editing' | 'saving' | 'saved' | 'conflict'
  error?: Note
}

/** Holds the draft. It outlives the settings dialog, so a stray Escape loses nothing. */
export class Editor {
  #call: Call
  #listeners = new Set<() => void>()
  #state: EditorState = { dirty: false, refused: [], phase: 'editing' }

  constructor(call: Call) {
    this.#call = call
  }

  getState = () => this.#state

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  /** Takes in the settings on disk, unless that would replace unsaved edits. */
  load = async () => {
    const { value, error } = await this.#call('load', {})
    const { dirty, stored, phase } = this.#state
    if (!value) this.#update({ error })
    else if (!dirty) this.#startFrom(value, 'editing')
    else if (phase === 'saving') return
    else if (value.broken || isSame(value.config, stored?.config)) this.#rebase(value)
    else this.#update({ phase: 'conflict', error: undefined })
  }

  set = (path: Path, value: unknown) => {
    const { stored, refused, phase } = this.#state
    const draft = withAt(this.#state.draft, path, value)
    this.#update({
      draft,
      dirty: !isSame(draft, stored?.config),
      refused: refused.filter(({ subject }) => !isWithin(subject, path)),
      phase: phase === 'saved' ? 'editing' : phase,
    })
  }

  discard = () => {
    if (this.#state.stored) this.#startFrom(this.#state.stored, 'editing')
    return this.load()
  }

  save = async () => {
    const { draft, stored } = this.#state
    if (!draft || !stored) return
    this.#update({ phase: 'saving', error: undefined })
    const { value, error } = await this.#call('save', { draft, revision: stored.revision })
    if (!value) this.#update({ phase: 'editing', error })
    else if (value.outcome === 'refused') this.#update({ phase: 'editing', refused: value.refused })
    else if (value.outcome === 'failed') this.#rebase(value.stored.broken ? value.stored : stored, value.reason)
    else if (value.outcome === 'conflict') this.#update({ phase: 'conflict' })
    else if (this.#state.draft === draft) this.#startFrom(value.stored, 'saved')
    else this.#update({ phase: 'editing', stored: value.stored, dirty: true })
  }

  #startFrom(stored: Stored, phase: EditorState['phase']) {
    const draft = isSame(stored.config, this.#state.draft) ? this.#state.draft : stored.config
    this.#update({ stored, draft, dirty: false, refused: [], phase, error: undefined })
  }

  /** Keeps the draft over a file whose settings have not changed, though its text may have. */
  #rebase(stored: Stored, error?: Note) {
    const config = this.#state.stored?.config ?? stored.config
    this.#update({ stored: { ...stored, config }, phase: 'editing', error })
  }

  #update(change: Partial<EditorState>) {
    this.#state = { ...this.#state, ...change }
    for (const listener of this.#listeners) listener()
  }
}

/** What the fields of a loaded page work with. */
export interface Form {
  stored: Stored
  draft: Config
  refused: Problem[]
  set: Editor['set']
}

export const FormContext = createContext<Form | null>(null)

export function useForm(): Form {
  const form = useContext(FormContext)
  if (!form) throw new Error('a settings field was drawn outside the settings page')
  return form
}
