// Opens the list of games that a link leads to.

function openLinkedGames() {
  const games = document.getElementById(location.hash.slice(1));
  if (games) games.open = true;
}
addEventListener("hashchange", openLinkedGames);
openLinkedGames();
