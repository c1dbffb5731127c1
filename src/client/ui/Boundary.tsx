import { Component, type ReactNode } from 'react'
import { Notice } from './Notice'

/** Keeps a fault in our components inside them, and says what it was. */
export class Boundary extends Component<{ children: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {}

  static getDerivedStateFromError(error: unknown) {
    return { fault: String(error) }
  }

  override render() {
    const { fault } = this.state
    if (fault === undefined) return this.props.children
    const note = { en: `dsh-prompter could not draw this: ${fault}`, zh: `dsh-prompter 无法显示此处内容：${fault}` }
    return <Notice tone="error" note={note} />
  }
}
