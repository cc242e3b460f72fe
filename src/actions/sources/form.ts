import { isNamespaceName } from '../../kube/objects.ts';
import { sourceNamed, spellNamespace, type Source, type SourceForm } from '../../model/source.ts';
import { adapterOf } from '../../olm/sourceAdapters.ts';
import { t } from '../../text/translate.ts';

export const formOfSource = (source: Source): SourceForm => ({
  namespace: spellNamespace(source.namespace),
  name: source.name,
  title: source.displayName ?? '',
  from: source.from,
  location: source.location ?? '',
  secrets: source.secrets?.join(', ') ?? '',
  pollMinutes: String(source.pollMinutes ?? ''),
  priority: String(source.priority),
});

export function problemsIn(form: SourceForm): Partial<Record<keyof SourceForm, string | false>> {
  const { from, location, pollMinutes, priority } = form;
  const { namespace, name } = sourceNamed(form);
  return {
    name:
      !(isNamespaceName(name) && /^[a-z]/.test(name)) &&
      t('Use up to 63 lowercase letters, digits and inner hyphens, starting with a letter.'),
    namespace: namespace !== undefined && !isNamespaceName(namespace) && t('Choose a namespace.'),
    location:
      from === 'image'
        ? !/^[\w][\w.\-/:@]*$/.test(location) || location.includes('://')
          ? t('Give an image, such as registry.example.com/catalog:latest.')
          : false
        : !/^\S+:\d+$/.test(location) && t('Give a host and port, such as catalog.example.com:50051.'),
    pollMinutes:
      pollMinutes !== '' &&
      from === 'image' &&
      (location.includes('@')
        ? t('An image named by its digest never changes, so it cannot be polled.')
        : !(Number(pollMinutes) > 0) && t('Give a number of minutes.')),
    priority: !/^(-?\d{1,9})?$/.test(priority) && t('Give a whole number.'),
  };
}

export function specOf(form: SourceForm): object {
  const minutes = form.from === 'image' && form.pollMinutes ? Number(form.pollMinutes) : undefined;
  return {
    priority: Number(form.priority) || undefined,
    ...adapterOf(sourceNamed(form)).specOf(form, minutes),
  };
}
