import { CircleAlert, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useCommand } from '../app/commands.ts';
import { t } from '../app/words.ts';
import { Button, IconButton } from './Button.tsx';
import { ProgressBar } from './Status.tsx';
import { dismissToast, useToasts, type Toast } from './toasts.ts';
import './overlays.css';

function ToastView({ id, text, error, working, progress, action, undo }: Toast) {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (error || working || held) return;
    const timer = setTimeout(() => dismissToast(id), undo ? 15_000 : 5000);
    return () => clearTimeout(timer);
  }, [id, error, working, held, undo]);
  const takeBack = () => {
    dismissToast(id);
    return undo?.();
  };
  useCommand('undo', takeBack, undo !== undefined);

  return (
    <div
      className="toast"
      role={error ? 'alert' : undefined}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      {error && <CircleAlert className="danger" />}
      <span className="selectable grow">{text}</span>
      {working && <ProgressBar label={text} progress={progress} />}
      {undo && <Button onPress={takeBack}>{t('Undo')}</Button>}
      {action && <Button onPress={action.run}>{action.label}</Button>}
      {!working && <IconButton icon={X} label={t('Close')} onPress={() => dismissToast(id)} />}
    </div>
  );
}

export function ToastHost() {
  const { toasts } = useToasts();
  return (
    <div className="toasts" role="status" data-react-aria-top-layer>
      {toasts.map((toast) => (
        <ToastView key={toast.id} {...toast} />
      ))}
    </div>
  );
}
