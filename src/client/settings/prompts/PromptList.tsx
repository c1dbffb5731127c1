import { useCallback, useLayoutEffect, useRef, useState } from 'react'
import type { Prompt } from '../../../host/web/api'
import { useSay } from '../../language'
import { Filter, passes } from '../../ui/Filter'
import { Group } from '../../ui/Group'
import { Paged } from '../../ui/Paged'
import { useForm } from '../editor'
import { isWithin } from '../paths'
import { PromptRow, type RowAction } from './PromptRow'

/** From this many prompts, the list has a filter. */
const LONG_LIST = 8

const BLANK: Prompt = {
  title: '',
  text: '',
  enabled: true,
  trigger: 'always',
  every: 1,
  keywords: [],
  paths: [],
  audience: 'both',
}

export function PromptList() {
  const say = useSay()
  const { draft, refused, set } = useForm()
  const { prompts } = draft
  const [open, setOpen] = useState<number>()
  const [typed, setTyped] = useState('')
  const filter = prompts.length >= LONG_LIST ? typed : ''

  const isRefused = (index: number) => refused.some(({ subject }) => isWithin(subject, ['prompts', index]))

  // A refused save unfolds the first prompt at fault. Edits only ever shorten the list of refusals.
  const [refusals, setRefusals] = useState(0)
  if (refusals !== refused.length) {
    setRefusals(refused.length)
    if (refused.length > refusals) setOpen(prompts.findIndex((_, index) => isRefused(index)))
  }

  // Rows are keyed by position, so the keyboard's focus has to be taken along when one moves, comes or goes.
  const list = useRef<HTMLUListElement>(null)
  const [focus, setFocus] = useState<{ index: number; selector: string }>()
  useLayoutEffect(() => {
    const row = focus && list.current?.querySelector(`[data-index="${focus.index}"]`)
    row?.querySelector<HTMLElement>(focus?.selector ?? '')?.focus()
  }, [focus])

  const latest = useRef(prompts)
  useLayoutEffect(() => {
    latest.current = prompts
  })

  const onAction = useCallback(
    (action: RowAction, index: number) => {
      const prompt = latest.current[index]
      if (!prompt) return
      if (action === 'fold') return setOpen((current) => (current === index ? undefined : index))
      if (action === 'switch') return set(['prompts', index, 'enabled'], !prompt.enabled)
      const others = latest.current.toSpliced(index, 1)
      const to = { up: index - 1, down: index + 1, delete: Math.min(index, others.length - 1) }[action]
      set(['prompts'], action === 'delete' ? others : others.toSpliced(to, 0, prompt))
      setOpen(undefined)
      setFocus({ index: to, selector: action === 'delete' ? '.dp-fold' : `[data-icon="${action}"]` })
    },
    [set],
  )

  function add() {
    set(['prompts'], [...prompts, BLANK])
    setOpen(prompts.length)
    setFocus({ index: prompts.length, selector: 'input' })
  }

  const inUse = (index: number) => index === open || index === focus?.index
  const rows = [...prompts.entries()].filter(([index, { id = '', title, text, keywords, paths }]) => {
    return index === open || passes(filter, id, title, text, ...keywords, ...paths)
  })
  const draw = ([index, prompt]: [number, Prompt]) => {
    const state = { open: index === open, last: index === prompts.length - 1, refused: isRefused(index) }
    return <PromptRow key={index} {...{ prompt, index, onAction }} {...state} />
  }
  const actions = (
    <>
      {prompts.length >= LONG_LIST && <Filter value={typed} onChange={setTyped} />}
      <button type="button" className="dp-button" onClick={add}>
        {say('Add prompt', '添加提示词')}
      </button>
    </>
  )

  return (
    <Group title={say('Your prompts', '你的提示词')} actions={actions}>
      <Paged entries={rows} pageSize={25}>
        {(shown) => (
          <ul className="dp-list" ref={list}>
            {rows.filter(([index], position) => position < shown.length || inUse(index)).map(draw)}
          </ul>
        )}
      </Paged>
      {rows.length === 0 && (
        <p className="dp-empty">
          {filter
            ? say('No prompt matches the filter.', '没有符合筛选条件的提示词。')
            : say(
                'No prompts yet. Add one, such as “Run the formatter before you finish”, and say when it is sent.',
                '还没有提示词。添加一条，例如“结束前先运行格式化工具”，再选择何时告诉模型。',
              )}
        </p>
      )}
    </Group>
  )
}
