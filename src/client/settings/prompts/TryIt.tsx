import { useState } from 'react'
import type { CallVerdict, Prompt, TrialItem, TrialSetting, TrialTurn } from '../../../host/web/api'
import { useKept } from '../../kept'
import { useSay } from '../../language'
import { nameOfRow } from '../../names'
import { Button } from '../../ui/Button'
import { Group } from '../../ui/Group'
import { Loaded } from '../../ui/Loaded'
import { Problems } from '../../ui/Problems'
import { Select } from '../../ui/Select'
import { TextInput } from '../../ui/TextInput'
import { useQuery } from '../../useQuery'
import { useForm } from '../editor'
import { useTrialSetting } from '../pickers'
import { TrialList } from '../TrialList'
import { isOfPrompt, nameOf } from './describe'

const NO_TURN: TrialTurn = { message: '', command: '', path: '', written: '' }

const INPUTS = [
  { name: 'message', en: 'Your message', zh: '你的消息' },
  { name: 'command', en: 'A command that the model runs', zh: '模型运行的命令' },
  { name: 'path', en: 'A path that it reads or writes', zh: '它读写的路径' },
  { name: 'written', en: 'Text that it writes there', zh: '它写入的内容' },
] as const

const OUTCOMES = {
  runs: { en: 'Runs', zh: '照常执行', tone: 'success' },
  held: { en: 'Held', zh: '暂缓', tone: 'warning' },
  asked: { en: 'Put to you', zh: '先询问你', tone: 'warning' },
  blocked: { en: 'Blocked', zh: '禁止', tone: 'error' },
}

/** The files that every conversation gets would only be in the way here. */
const isBrought = ({ row, stage, outcome }: TrialItem) => row.origin === 'prompt' || outcome || (stage && row.matched)

export function TryIt() {
  const say = useSay()
  const [turn, setTurn] = useKept('trial', NO_TURN)
  const { setting, pickers } = useTrialSetting()
  const hasInput = Object.values(turn).some(Boolean)
  return (
    <Group
      title={say('Try it', '试一试')}
      hint={say('What would happen in a first turn, with your unsaved edits.', '第一轮会发生什么（包含未保存的修改）。')}
      actions={pickers}
    >
      <div className="dp-columns dp-pairs">
        {INPUTS.map(({ name, ...label }) => (
          <TextInput
            key={name}
            aria-label={say(label)}
            placeholder={say(label)}
            value={turn[name]}
            onChange={(text) => setTurn({ ...turn, [name]: text })}
          />
        ))}
      </div>
      <div className="dp-stack" aria-live="polite">
        {hasInput && <Result setting={setting} turn={turn} />}
      </div>
    </Group>
  )
}

interface Props {
  setting: TrialSetting
  turn: TrialTurn
}

function Result({ setting, turn }: Props) {
  const say = useSay()
  return (
    <Loaded query={useQuery('trial', { ...setting, ...turn })}>
      {({ verdicts, items, problems }) => {
        const brought = items.filter(isBrought)
        return (
          <>
            {verdicts.map((verdict) => (
              <Verdict key={verdict.tool} verdict={verdict} items={brought} />
            ))}
            <Problems problems={problems.filter(isOfPrompt)} />
            {brought.length === 0 && <p className="dp-hint">{say('No prompt would be sent.', '不会发送任何提示词。')}</p>}
            <TrialList items={brought} />
            <KeepAsExample setting={setting} turn={turn} brought={brought} />
          </>
        )
      }}
    </Loaded>
  )
}

function Verdict({ verdict, items }: { verdict: CallVerdict; items: TrialItem[] }) {
  const say = useSay()
  const { tool, target, outcome, rules } = verdict
  const names = items.filter(({ row }) => rules.includes(row.id)).map(({ row }) => nameOfRow(row))
  const by = names.length > 0 ? say(`, by ${names.join(', ')}`, `（${names.join('、')}）`) : ''
  return (
    <p className="dp-line" role="status">
      <span className="dp-badge" data-tone={OUTCOMES[outcome].tone}>
        {say(OUTCOMES[outcome])}
      </span>{' '}
      <span className="dp-verdict">{`${tool} ${target}${by}`}</span>
    </p>
  )
}

/** The first input that the prompt's conditions look at, written as an example. Empty if there is none. */
function exampleFor(prompt: Prompt, { message, command, path, written }: TrialTurn, workspace: string) {
  // Beside `writes`, `paths` only says in which files to look.
  const takesFiles = prompt.reads.length > 0 || (prompt.paths.length > 0 && prompt.writes.length === 0)
  const inputs = [
    (prompt.commands.length > 0 || takesFiles) && command.trim(),
    prompt.writes.length > 0 && written.trim(),
    takesFiles && pathAsExample(path, workspace),
    prompt.keywords.length > 0 && message.trim(),
  ]
  return inputs.find(Boolean) || ''
}

/** From the workspace, and with `./` where it would otherwise read as a command. */
function pathAsExample(typed: string, workspace: string) {
  const path = typed.trim().replaceAll('\\', '/')
  const folder = `${workspace.replaceAll('\\', '/')}/`
  const relative = path.startsWith(folder) ? path.slice(folder.length) : path
  return /^[^/]*\s/.test(relative) ? `./${relative}` : relative
}

function KeepAsExample({ setting, turn, brought }: Props & { brought: TrialItem[] }) {
  const say = useSay()
  const { draft, set } = useForm()
  const [picked, pick] = useState('')
  const candidates = draft.prompts
    .map((prompt, index) => ({ prompt, index, example: exampleFor(prompt, turn, setting.workspace) }))
    .filter(({ example }) => example)
  const matching = candidates.find(({ prompt }) => brought.some(({ row }) => row.text === prompt.text))
  const chosen = candidates.find(({ index }) => String(index) === picked) ?? matching ?? candidates[0]
  if (!chosen) return null

  const { prompt, index, example } = chosen
  const keepIn = (key: 'shouldMatch' | 'shouldNotMatch', label: string) => {
    const opposite = key === 'shouldMatch' ? 'shouldNotMatch' : 'shouldMatch'
    function keep() {
      if (prompt[opposite].includes(example)) {
        set(['prompts', index, opposite], prompt[opposite].filter((other) => other !== example))
      }
      set(['prompts', index, key], [...prompt[key], example])
    }
    return (
      <Button idle={prompt[key].includes(example)} onClick={keep}>
        {label}
      </Button>
    )
  }
  return (
    <div className="dp-field">
      <p className="dp-hint">{say(`Keep “${example}” as an example for`, `将“${example}”保存为示例：`)}</p>
      <div className="dp-line dp-actions">
        <Select
          label={say('Prompt that gets the example', '保存示例的提示词')}
          options={candidates.map(({ prompt, index }) => [String(index), nameOf(prompt, say)])}
          value={String(index)}
          onChange={pick}
        />
        {keepIn('shouldMatch', say('Should match', '应当匹配'))}
        {keepIn('shouldNotMatch', say('Should not match', '不应匹配'))}
      </div>
    </div>
  )
}
