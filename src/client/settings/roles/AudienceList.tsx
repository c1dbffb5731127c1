import type { Audience, Part } from '../../../host/web/api'
import { useSay } from '../../language'
import { AUDIENCES, sayEach } from '../../names'
import { Choice } from '../../ui/Choice'
import { passes } from '../../ui/Filter'
import { Icon } from '../../ui/Icon'
import { useForm } from '../editor'
import { Reset } from '../fields/Reset'
import { PartRow } from '../PartRow'

const TITLES = {
  tools: { en: 'Tools', zh: '工具' },
  sections: { en: 'Sections', zh: '段落' },
  contexts: { en: 'Contexts', zh: '上下文' },
}

const REASONS = {
  required: { en: 'The host needs it here, so it cannot be changed.', zh: '宿主必需，无法更改。' },
  setting: { en: 'Assigned in your settings.', zh: '由你的设置分配。' },
  roster: { en: 'Assigned by the built-in roster.', zh: '由内置名单分配。' },
  tool: { en: 'It goes wherever its tools go.', zh: '跟随对应的工具。' },
  unknown: { en: 'No one has assigned it.', zh: '尚未分配。' },
}

const WITHOUT_TOOL = { en: 'An agent that lacks its tools does not get it.', zh: '没有对应工具的代理不会收到它。' }

function remarkOn({ audience, main, subagent, by }: Part) {
  const narrowed = (audience !== 'subagent' && !main) || (audience !== 'main' && !subagent)
  return narrowed ? WITHOUT_TOOL : REASONS[by]
}

/** The host's parts of one kind, each with three radio buttons. */
export function AudienceList({ kind, parts, filter }: { kind: keyof typeof TITLES; parts: Part[]; filter: string }) {
  const say = useSay()
  const { stored, draft, set } = useForm()
  const chosen = new Map(Object.entries(draft.roles[kind]))
  const inherited = new Map(Object.entries(stored.row.roles[kind]))
  const shown = parts.filter(({ name, text }) => passes(filter, name, text))
  const options = sayEach(say, AUDIENCES)
  return (
    <details className="dp-details" open={filter !== ''}>
      <summary className="dp-line">
        <Icon name="chevron" />
        <span className="dp-name">{say(TITLES[kind])}</span>
        <span className="dp-meta">{shown.length}</span>
      </summary>
      <ul className="dp-list" aria-label={say(TITLES[kind])}>
        {shown.map((part) => {
          const { name } = part
          const required = part.by === 'required'
          const audience = (!required && chosen.get(name)) || part.audience
          const assign = (to?: Audience) => set(['roles', kind, name], to)
          return (
            <PartRow key={name} part={part} remark={say(remarkOn(part))}>
              {chosen.get(name) !== inherited.get(name) && (
                <Reset label={name} onClick={() => assign(inherited.get(name))} />
              )}
              <Choice label={name} options={options} value={audience} disabled={required} onChange={assign} />
            </PartRow>
          )
        })}
      </ul>
    </details>
  )
}
