import type { Note, Prompt } from '../../../host/web/api'
import type { Say } from '../../language'

export const TRIGGERS: Record<Prompt['trigger'], Note> = {
  always: { en: 'Always', zh: '始终' },
  everyTurn: { en: 'Every turn', zh: '每轮' },
  postCompaction: { en: 'After compaction', zh: '压缩后' },
}

export const nameOf = ({ title, id }: Prompt, index: number, say: Say) =>
  title.trim() || id || say(`Prompt ${index + 1}`, `提示词 ${index + 1}`)

/** When a prompt is sent, in a few words. */
export function whenOf({ trigger, every, keywords, paths }: Prompt, say: Say) {
  const spaced = trigger === 'everyTurn' && every !== 1
  const when = spaced ? say(`Every ${every} turns`, `每 ${every} 轮`) : say(TRIGGERS[trigger])
  if (keywords.length + paths.length === 0) return when
  return trigger === 'always' ? say('Once matched', '匹配后始终') : say(`${when}, if matched`, `${when}（需匹配）`)
}
