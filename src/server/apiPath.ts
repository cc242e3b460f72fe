const STREAMING_SUBRESOURCES = ['exec', 'attach', 'portforward', 'proxy'];

/** Why the proxy will not pass this path. It reads the path as the API server does. */
export function refusalOf(pathAndQuery: string): string | undefined {
  const segments = decodedSegments(pathAndQuery.split('?')[0] ?? '');
  if (!segments || segments.some((segment) => /^\.{0,2}$|[\\\p{Cc}]/u.test(segment)))
    return 'The path is malformed.';
  const [root] = segments;
  if (root === 'version' && segments.length === 1) return undefined;
  if (root !== 'api' && root !== 'apis') return 'Only the Kubernetes resource API is passed.';
  const rest = segments.slice(root === 'api' ? 2 : 3).map((segment) => segment.toLowerCase());
  const [verb] = rest;
  if (verb === 'watch') rest.shift();
  if (rest[0] === 'namespaces' && rest.length > 2) rest.splice(0, 2);
  const refused = verb === 'proxy' ? verb : STREAMING_SUBRESOURCES.find((name) => name === rest[2]);
  return refused && `The ${refused} subresource is not passed.`;
}

function decodedSegments(path: string): string[] | undefined {
  try {
    return decodeURIComponent(path)
      .replace(/^\/|\/$/g, '')
      .split('/');
  } catch {
    return undefined;
  }
}
