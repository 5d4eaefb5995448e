/**
 * Loads the modules that the library imports on first use, so that they still work after the page has gone offline or a
 * deployment has replaced them. A failure is reported by the call that needs the module.
 */
export async function preloadChunks(): Promise<void> {
  // Chromium caches a failed import until the page is reloaded.
  if (!navigator.onLine) return;
  await Promise.allSettled([
    import('./password-crypto.ts'),
    import('../shared/saves/exports/write.ts'),
    import('../shared/saves/import.ts'),
    import('../shared/saves/read/verify.ts'),
    import('../shared/saves/write/password.ts'),
  ]);
}
