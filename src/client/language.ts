import { createContext, useContext } from 'react'
import type { Note } from '../host/web/api'

export type Language = keyof Note

export const LanguageContext = createContext<Language>('en')

/** Picks the reader's language. Text is written in place in both, as the engine's notes are. */
export interface Say {
  (en: string, zh: string): string
  (note: Note): string
}

const SAY: Record<Language, Say> = {
  en: (text: string | Note) => (typeof text === 'string' ? text : text.en),
  zh: (text: string | Note, zh: string = '') => (typeof text === 'string' ? zh : text.zh),
}

export const useSay = (): Say => SAY[useContext(LanguageContext)]

export const figure = new Intl.NumberFormat('en').format

/** A count with its noun: "1 character", "1,200 characters", "1,200 字符". */
export const counted = (count: number, en: string, zh: string): Note => ({
  en: `${figure(count)} ${en}${count === 1 ? '' : 's'}`,
  zh: `${figure(count)} ${zh}`,
})

export const characters = (count: number) => counted(count, 'character', '字符')
