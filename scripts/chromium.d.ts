export function chromiumPath(): string;
export function testChromiumPath(): string;
export function hasChromium(): boolean;
