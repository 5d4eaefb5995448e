/** Linux's notification servers may read a body as markup, and a save's name is untrusted text. */
export function escapeMarkup(body: string): string {
  return body.replaceAll('<', '‹').replaceAll('>', '›').replaceAll('&', '＆');
}
