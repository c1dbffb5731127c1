import { Icon, type IconName } from './Icon'

interface Props {
  icon: IconName
  label: string
  /** Dims the button and ignores presses, but lets it keep the keyboard's focus. */
  inert?: boolean
  onClick(): void
}

export function IconButton({ icon, label, inert = false, onClick }: Props) {
  return (
    <button
      type="button"
      className="dp-icon-button"
      data-icon={icon}
      title={label}
      aria-label={label}
      aria-disabled={inert}
      onClick={inert ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  )
}
