import { useMemo, useState } from 'react'
import { useSay } from '../../language'
import { Group } from '../../ui/Group'
import { Loaded } from '../../ui/Loaded'
import { Paged } from '../../ui/Paged'
import { TextInput } from '../../ui/TextInput'
import { useQuery } from '../../useQuery'
import { useForm } from '../editor'
import { nameOf, whenOf } from './describe'

export function TryIt() {
  const say = useSay()
  const { prompts, skipTrivial } = useForm().draft
  const [message, setMessage] = useState('')
  const [path, setPath] = useState('')
  const draft = useMemo(() => ({ prompts, skipTrivial }), [prompts, skipTrivial])
  const asked = Boolean(message.trim() || path.trim())
  const query = useQuery('tryPrompts', asked ? { draft, message, path } : null)
  const [messageLabel, pathLabel] = [say('A message', '一条消息'), say('A path in the workspace', '工作区内的路径')]

  const badge = (index: number) => {
    const prompt = prompts[index]
    return (
      prompt && (
        <li key={index} className="dp-badge dp-clip" data-tone="accent">
          {nameOf(prompt, index, say)} · {whenOf(prompt, say)}
        </li>
      )
    )
  }

  return (
    <Group
      title={say('Try it', '试一试')}
      hint={say('See which prompts would fire, with your unsaved edits.', '看看哪些提示词会触发（包含未保存的修改）。')}
    >
      <div className="dp-columns">
        <TextInput aria-label={messageLabel} placeholder={messageLabel} value={message} onChange={setMessage} />
        <TextInput aria-label={pathLabel} placeholder={pathLabel} value={path} onChange={setPath} />
      </div>
      <div className="dp-stack" aria-live="polite">
        {asked && (
          <Loaded query={query}>
            {(fired) =>
              fired.length === 0 ? (
                <p className="dp-hint">{say('None would fire.', '没有提示词会触发。')}</p>
              ) : (
                <Paged entries={fired} pageSize={20}>
                  {(shown) => <ul className="dp-badges">{shown.map(badge)}</ul>}
                </Paged>
              )
            }
          </Loaded>
        )}
      </div>
    </Group>
  )
}
