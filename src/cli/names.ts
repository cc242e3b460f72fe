import { isNamespaceName } from '../kube/objects.ts';

export function expectNamespace(namespace: string): void {
  if (!isNamespaceName(namespace))
    throw new Error(
      `"${namespace}" is not a namespace name: use up to 63 lowercase letters, digits and inner hyphens.`,
    );
}

export function expectNames(namespace: string, packageName: string): void {
  expectNamespace(namespace);
  if (!/^[a-z0-9][-a-z0-9.]*$/.test(packageName))
    throw new Error(
      `"${packageName}" is not a package name: use lowercase letters, digits, hyphens and dots.`,
    );
}
