import { useState } from 'react'
import type { ConversationNode, SessionProps } from '../host'
import { useSay } from '../language'
import { IconButton } from '../ui/IconButton'

const COMMANDS = ['pin', 'pins', 'unpin', 'prompter']

const isOurs = (node: ConversationNode) => node.kind === 'command' && COMMANDS.includes(node.name ?? '')

/** Shows the answer to one of our commands in a conversation with no message yet, where the host shows nothing. */
export function CommandEcho({ useSession }: SessionProps) {
  const say = useSay()
  const command = useSession(({ blank, nodes }) => (blank ? nodes?.findLast(isOurs) : undefined))
  const [dismissed, setDismissed] = useState<ConversationNode>()
  if (!command?.outcome?.text || command === dismissed) return null
  return (
    <div className="dp-echo" role="status">
      <span className="dp-badge" data-tone={command.outcome.kind}>
        /{command.name}
      </span>
      <p>{command.outcome.text}</p>
      <IconButton icon="close" label={say('Dismiss', '关闭')} onClick={() => setDismissed(command)} />
    </div>
  )
}
