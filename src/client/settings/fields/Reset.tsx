import { useSay } from '../../language'

/** Takes one setting back to the profile's value. */
export function Reset({ label, onClick }: { label: string; onClick(): void }) {
  const say = useSay()
  return (
    <button type="button" className="dp-link" aria-label={say(`Reset: ${label}`, `重置：${label}`)} onClick={onClick}>
      {say('Reset', '重置')}
    </button>
  )
}
