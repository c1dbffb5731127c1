// The parts of the host's page that this plugin relies on.
import type { ComponentType } from 'react'

export type Translate = (key: string) => string

export interface Rpc {
  call(channel: string, endpoint: string, payload: unknown): Promise<{ value?: unknown }>
}

export interface SlotOptions {
  name: string
  id: string
  order: number
  locale: string
  label?: () => string
}

export interface PageContext {
  inject(services: string[], run: (ctx: PageContext) => void): void
  effect(start: () => () => void): void
  connection: { rpc: Rpc }
  locale: {
    register(namespace: string, dictionaries: Record<string, Record<string, string>>): () => void
    bind(namespace: string): Translate
  }
  slots: {
    inject(slot: string, register: () => () => void): void
    register<Props>(options: SlotOptions, component: ComponentType<Props>): () => void
  }
}

/** A row of a conversation. Only a command's row has the optional fields. */
export interface ConversationNode {
  kind: string
  seq: number
  name?: string | null
  outcome?: { kind: 'success' | 'error'; text?: string } | null
}

export interface SessionSnapshot {
  blank: boolean
  running: boolean
  nodes?: readonly ConversationNode[]
}

/** What the host passes to every slot inside a conversation. */
export interface SessionProps {
  sessionId: string
  useSession<Part>(select: (session: SessionSnapshot) => Part): Part
}
