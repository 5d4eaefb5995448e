// The words that games use for the same thing, in English and Chinese. All are lower case.

export const splitWords = (text: string) => text.trim().split(/\s+/);

/** Words that mean the player's money in nearly every game that has them as a key. */
export const PRIMARY_MONEY_WORDS = splitWords(`
  money gold coin coins cash funds dollars currency credits wallet geo gil gald zenny zeni rupees yen munny meseta
  金钱 金币 金錢 金幣 货币 貨幣 现金 現金 资金 資金 钱 錢 银两 铜钱 所持金 お金 jinbi jinqian
  dinero dinheiro argent geld soldi monedas moedas oro ouro pesos euros denaro monete münzen goud uang dengi
  деньги золото монеты ゴールド コイン 골드 돈
`);

/** As certain as the primary words, but too rare to add to every search. Without diacritics. */
export const RARE_MONEY_WORDS = splitWords(`
  monies moneys mony dollers doubloons ducats florins rubles rupiah simoleons pokedollars galleons shekels euro
  yuan renminbi rmb rupee ruble rouble roubles francs kronor kroner kronur zlotys forints hryvnia hryvnias baht
  ringgit dinars dirhams riyals naira shillings drachmas guilders pesetas escudos denarii sesterces
  moneda moeda grana reais ouros monnaie munzen muenzen goldmunzen guthaben kontostand taler
  denari moneta pengar penger penge guld gull raha rahat kulta penz arany pieniadze zloto monety kasa penize zlato
  bani novac pinigai altin duit emas koin tien vang  okane qian yinliang
  монет монета гроші рубли เงิน 골드량 코인 소지금 金 金額 金额 銀兩 银子 银币 銅錢 铜币 钱币 錢幣 钞票 存款
`);

/** Words that mean money in some games, and something else in others. */
export const SECONDARY_MONEY_WORDS = splitWords(`
  balance credit dollar fund golds bucks gems gem diamonds diamond silver souls caps bits bells crowns gp wealth
  bank budget treasury purse savings capital tokens chips shards crystals scrap platinum copper rubies emeralds berries
  usd eur gbp jpy cny krw inr brl pounds pence pennies lira lire franc krona krone forint dinar dirham koruna
  dinari jewels orbs crown marks sovereigns septims orens gulden florin ryo mesos lien fol filia mira gella bolts rings
  nuyen scrip shells tears runes obols essence stardust beli cookies
  lucre denars groschen aurum oren koku bottlecaps nuggets ducat doubloon quid moolah
  creds cents coinage saldo solde plata para mince pieces or xu баланс
  钻石 鑽石 元宝 灵石 宝石 余额
`);

export const PLAY_TIME_WORDS = splitWords(`
  playtime timeplayed playedtime playingtime secondsplayed minutesplayed hoursplayed millisecondsplayed
  游戏时间 游戏时长 游玩时间 遊戲時間 遊玩時間
`);

export const LOCATION_WORDS = splitWords(
  'location scene map area zone room place 地点 位置 场景 地图 區域 区域 地點 場景',
);

export const LEVEL_WORDS = splitWords('level lv lvl 等级 等級 级别 dengji');

/** Unreal appends an index and a GUID to a Blueprint's member names, and C# wraps an automatic property's. */
const GENERATED_AFFIX = /_\d+_[\dA-F]{32}$|k__BackingField$|^m_|#\d+$/g;
const KEY_WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+|(?:当前|當前|玩家|数量|數量)|(?:(?!数量|數量)\p{Lo})+/gu;

/** A key as it is shown. Only a pointer has Unreal's suffix. */
export const toDisplayKey = (key: string) => key.replaceAll(/(?<=.)_\d+_[\dA-F]{32}(?![\dA-F])/g, '');

/** `m_PlayerGold` gives `player` and `gold`. */
export function splitKeyWords(key: string): string[] {
  const words = key.replaceAll(GENERATED_AFFIX, '').match(KEY_WORD) ?? [];
  return words.map((word) => word.toLowerCase());
}
