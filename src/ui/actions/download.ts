export function download(name: string, yaml: string): void {
  const href = URL.createObjectURL(new Blob([yaml], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: `${name}.yaml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
