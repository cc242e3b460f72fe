import * as z from 'zod/mini';

// The documents of a file-based catalog, as far as we read them.

const name = z.string().check(z.minLength(1));
const list = <T extends z.ZodMiniType>(item: T) =>
  z.pipe(
    z.nullish(z.array(item)),
    z.transform((items) => items ?? []),
  );

const packageDocument = z.object({
  schema: z.literal('olm.package'),
  name,
  defaultChannel: name,
  description: z.nullish(z.string()),
  icon: z.nullish(z.object({ base64data: z.string(), mediatype: z.string() })),
});

const channelDocument = z.object({
  schema: z.literal('olm.channel'),
  package: name,
  name,
  entries: list(
    z.object({ name, replaces: z.nullish(z.string()), skips: list(name), skipRange: z.nullish(z.string()) }),
  ),
});

const bundleDocument = z.object({
  schema: z.literal('olm.bundle'),
  package: name,
  name,
  image: z.nullish(z.string()),
  properties: list(z.object({ type: name, value: z.optional(z.unknown()) })),
  relatedImages: list(z.object({ name: z.nullish(z.string()), image: z.nullish(z.string()) })),
});

const deprecationsDocument = z.object({
  schema: z.literal('olm.deprecations'),
  package: name,
  entries: list(
    z.object({ reference: z.object({ schema: name, name: z.nullish(z.string()) }), message: z.string() }),
  ),
});

export const catalogDocument = z.discriminatedUnion('schema', [
  packageDocument,
  channelDocument,
  bundleDocument,
  deprecationsDocument,
]);

export const KNOWN_SCHEMAS = ['olm.package', 'olm.channel', 'olm.bundle', 'olm.deprecations'];

export type PackageDocument = z.infer<typeof packageDocument>;
export type ChannelDocument = z.infer<typeof channelDocument>;
export type BundleDocument = z.infer<typeof bundleDocument>;
export type Deprecation = z.infer<typeof deprecationsDocument>['entries'][number];

export function deprecationOf(
  { deprecations }: { deprecations: Deprecation[] },
  schema: string,
  name?: string,
) {
  const found = deprecations.find(
    ({ reference }) => reference.schema === schema && (reference.name || undefined) === name,
  );
  return found && { message: found.message };
}
