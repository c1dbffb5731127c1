import { type FormEvent, useState } from 'react'
import type { Answer, Note, PinListing, PinRow } from '../../../host/web/api'
import { type Output, useCall } from '../../api'
import { useSay } from '../../language'
import { Notice } from '../../ui/Notice'
import { Paged } from '../../ui/Paged'
import { Problems } from '../../ui/Problems'
import { TextInput } from '../../ui/TextInput'
import { Budget } from './Budget'
import { PinEntry } from './PinEntry'

export function Pinboard({ listing, onChanged }: { listing: PinListing; onChanged(): void }) {
  const say = useSay()
  const call = useCall()
  const [text, setText] = useState('')
  const [last, setLast] = useState<{ ok: boolean; message: Note; removed?: PinRow }>()

  function show({ value, error }: Answer<Output<'addPin'>>, removed?: PinRow) {
    setLast(value ? { ...value, removed: value.ok ? removed : undefined } : { ok: false, message: error })
    onChanged()
    return value?.ok
  }

  async function add(event: FormEvent) {
    event.preventDefault()
    if (show(await call('addPin', { text }))) setText((current) => (current === text ? '' : current))
  }

  const remove = async (pin: PinRow) => show(await call('removePin', { id: pin.id }), pin)
  const restore = async (pin: PinRow) => show(await call('addPin', { text: pin.text }))
  const removed = last?.removed

  return (
    <>
      <Problems problems={listing.problems} />
      {listing.off && <Notice tone="warning" note={listing.off} />}
      <form className="dp-line" onSubmit={add}>
        <TextInput
          aria-label={say('New pin', '新置顶')}
          placeholder={say('Something that every conversation should know', '希望每个会话都知道的事')}
          value={text}
          onChange={setText}
        />
        <button type="submit" className="dp-button" disabled={!text.trim()}>
          {say('Pin', '置顶')}
        </button>
      </form>
      {last && (
        <div className="dp-line" role="status">
          <p className={`dp-grow ${last.ok ? 'dp-hint' : 'dp-refusal'}`}>{say(last.message)}</p>
          {removed && (
            <button type="button" className="dp-link" onClick={() => restore(removed)}>
              {say('Pin it again', '重新置顶')}
            </button>
          )}
        </div>
      )}
      <Budget {...listing.budget} />
      {listing.pins.length === 0 && (
        <p className="dp-empty">
          {say('Nothing is pinned. Add a note here, or type /pin in any conversation.', '还没有置顶。可在此添加，或在任意会话中输入 /pin。')}
        </p>
      )}
      <Paged entries={listing.pins}>
        {(pins) => (
          <ul className="dp-list">
            {pins.map((pin) => (
              <PinEntry key={pin.id} pin={pin} onRemove={() => remove(pin)} />
            ))}
          </ul>
        )}
      </Paged>
    </>
  )
}
