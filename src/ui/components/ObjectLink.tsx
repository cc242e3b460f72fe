import { Link } from 'react-router';
import { nameOf, type KubeObject } from '../../kube/objects.ts';
import { useHost } from '../host.ts';

/** Its name, as a link where the host has a page for it. */
export function ObjectLink({ object }: { object: KubeObject }) {
  const { objectPath } = useHost();
  return objectPath ? <Link to={objectPath(object)}>{nameOf(object)}</Link> : nameOf(object);
}
