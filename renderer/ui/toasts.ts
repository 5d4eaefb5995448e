import { create } from 'zustand';
import { hasCode } from '../../shared/errors.ts';
import type { Progress } from '../../shared/model.ts';
import { formatError } from '../app/words.ts';

export interface Toast {
  id: number;
  text: string;
  /** Stays until it is closed, or its `cause` is resolved. */
  error?: boolean;
  cause?: unknown;
  /** Stays until the work ends. */
  working?: boolean;
  progress?: Progress;
  action?: { label: string; run: () => unknown };
  /** Shown as a button, and what the Undo command does while the toast is there. */
  undo?: () => unknown;
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

let lastId = 0;

/** Takes the place of earlier news, but not of errors or work under way. */
export function showToast(news: Omit<Toast, 'id'>): number {
  const id = ++lastId;
  const stays = (old: Toast) => (old.error && old.text !== news.text) || old.working || (old.undo && news.error);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.filter(stays), { ...news, id }] }));
  return id;
}

export function updateToast(id: number, changes: Partial<Toast>): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.map((old) => (old.id === id ? { ...old, ...changes } : old)) }));
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((old) => old.id !== id) }));
}

export function dismissResolved(resolvedCause: string): void {
  for (const { id, cause } of useToasts.getState().toasts) if (cause === resolvedCause) dismissToast(id);
}

/** After a new edit, Undo is about that edit. */
export function dismissUndo(): void {
  for (const { id, undo } of useToasts.getState().toasts) if (undo) dismissToast(id);
}

export function reportError(error: unknown): void {
  if (!hasCode(error, 'cancelled'))
    showToast({ text: formatError(error), error: true, cause: (error as Error | undefined)?.cause });
}

/** Runs what the user asked for, and shows why it failed if it does. */
export async function runReportingErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    reportError(error);
  }
}
