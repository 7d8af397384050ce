/** The query of this page's link. */
export const link = new URLSearchParams(location.search);

/**
 * @param {string} path
 * @param {string} [room]
 */
export function linkTo(path, room = link.get("room") ?? "") {
  return `${path}?${new URLSearchParams({ token: link.get("token") ?? "", ...(room && { room }) })}`;
}
