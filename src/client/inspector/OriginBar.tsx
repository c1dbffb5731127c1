import type { Row } from '../../host/web/api'
import { figure, useSay } from '../language'

const SHARES = {
  system: { en: 'System prompt', zh: '系统提示词' },
  section: { en: 'Demoted sections', zh: '转为提醒的段落' },
  role: { en: 'Role', zh: '角色' },
  file: { en: 'Files', zh: '文件' },
  prompt: { en: 'Prompts', zh: '提示词' },
  pin: { en: 'Pins', zh: '置顶' },
}

/** What the model has in its system prompt was sent by no turn. */
export const shareOf = ({ origin, inContext, turn }: Row) => (inContext && turn === null ? 'system' : origin)

/** The guidance in context, stacked by where it came from. */
export function OriginBar({ items }: { items: Row[] }) {
  const say = useSay()
  const shares = Object.entries(SHARES).flatMap(([share, name]) => {
    const tokens = items.reduce((sum, row) => sum + (row.inContext && shareOf(row) === share ? row.tokens : 0), 0)
    return tokens > 0 ? { share, name: say(name), tokens } : []
  })
  return (
    <>
      <div className="dp-bar" aria-hidden="true">
        {shares.map(({ share, name, tokens }) => (
          <span key={share} data-origin={share} title={name} style={{ flex: `${tokens} 0 4px` }} />
        ))}
      </div>
      <ul className="dp-wrap" aria-label={say('Estimated tokens by origin', '各来源的估算 token 数')}>
        {shares.map(({ share, name, tokens }) => (
          <li key={share} className="dp-origin" data-origin={share}>
            {name} <span className="dp-hint">≈ {figure(tokens)}</span>
          </li>
        ))}
      </ul>
    </>
  )
}
