// A game's classes, with .NET's own BinaryFormatter as the writer of the fixtures and the reader of our edits.
//   mcs -out:Game.exe Game.cs
//   mono Game.exe write fixtures   writes the fixtures, here and in the folder above
//   mono Game.exe read FILE...     prints what the game would load: one line of path=value pairs for each file
// Deserialising runs code that the file names: read only these fixtures and edits of them.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Runtime.Serialization.Formatters;
using System.Runtime.Serialization.Formatters.Binary;

public enum Mood : byte { Calm, Angry }
public enum Element { Fire, Ice, Storm }
[Serializable] public struct Point { public int x, y; }
[Serializable] public struct Stack { public Item item; public string label; }
[Serializable] public class Entity { private int serial = 9; protected int armour = 4; protected string clan = "Oak"; protected Element affinity; public int Serial() { return serial; } }
[Serializable] public class Item { public string name; public int count; public Point place; public Item spare; }
[Serializable] public class Pet { public string name; public Hero owner; }
[Serializable] public class Hero : Entity {
    public int hp { get; set; }
    public bool flag = true;
    public byte u8 = 200; public sbyte i8 = -5; public short i16 = -300; public ushort u16 = 60000;
    public uint u32 = 4000000000; public long i64 = long.MinValue; public ulong u64 = ulong.MaxValue;
    public float single = 0.1f; public double real = 2.5; public decimal price = 19.90m; public char letter = '字';
    public DateTime utc = new DateTime(2024, 3, 9, 20, 15, 0, DateTimeKind.Utc).AddTicks(1234567);
    public DateTime local = new DateTime(2024, 3, 9, 20, 15, 0, DateTimeKind.Local);
    public TimeSpan played = new TimeSpan(1, 2, 3, 4, 500);
    public string name = "Ann", nick = "Ann", motto;
    public Mood mood = Mood.Angry;
    public int? some = 5, none;
    public object boxed = 7;
    public Pet pet;
    public Item held, lost;
    public byte[] picture = { 1, 2, 255 };
    public int[] scores = { 3, 1, 2 };
    public char[] letters = { 'a', '字', '\ud83d', '\ude00', 'z' };
    public decimal[] prices = { 1.5m, -22m };
    public string[] words = { "Ann", null, null, null, "end" };
    public object[] mixed = { 1, "two", null, 3.5, Element.Ice };
    public int[,] grid = { { 1, 2, 3 }, { 4, 5, 6 } };
    public string[,] signs = { { "a", null }, { null, "d" } };
    public int[][] jagged = { new[] { 1 }, null, new[] { 2, 3 } };
    public Array fromOne = Array.CreateInstance(typeof(int), new[] { 2 }, new[] { 1 });
    public Item[] sparse = new Item[300];
}
[Serializable] public class Bags {
    public List<Item> items = new List<Item>(), noItems = new List<Item>();
    public Item favourite;
    public List<int> numbers = new List<int> { 5, 6, 7 }, noNumbers = new List<int>(), noNumbersEither = new List<int>();
    public List<byte> levels = new List<byte> { 1, 2 };
    public List<string> names = new List<string> { "a", "b", "a" };
    public List<Point> path = new List<Point> { new Point { x = 1 }, new Point { y = 2 } }, noPath = new List<Point>();
    public List<Element> elements = new List<Element> { Element.Storm };
    public List<int?> maybe = new List<int?> { 1, null };
    public List<List<int>> rows = new List<List<int>> { new List<int> { 1 } };
    public List<Stack> stacks = new List<Stack>();
    public Dictionary<string, int> counts = new Dictionary<string, int> { { "potion", 3 }, { "1", 1 } };
    public Dictionary<string, int> noCounts = new Dictionary<string, int>();
    public Dictionary<string, int> anyCase = new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase) { { "Orb", 1 } };
    public SortedDictionary<int, string> noRanks = new SortedDictionary<int, string>();
    public LinkedList<string> noChain = new LinkedList<string>();
    public Dictionary<long, bool> noFlags = new Dictionary<long, bool>();
    public Dictionary<int, Item> byId = new Dictionary<int, Item>();
    public Dictionary<Element, string> byElement = new Dictionary<Element, string> { { Element.Ice, "cold" } };
    public Dictionary<Point, float> byPlace = new Dictionary<Point, float> { { new Point { x = 1, y = 2 }, 0.5f } };
    public HashSet<int> seen = new HashSet<int> { 4, 8 };
    public HashSet<string> noTags = new HashSet<string>();
    public Stack<int> stack = new Stack<int>(new[] { 1, 2 });
    public Queue<string> queue = new Queue<string>(new[] { "gone", "q1", "q2", "q3" });
    public LinkedList<int> chain = new LinkedList<int>(new[] { 1, 2 });
    public SortedSet<int> ranks = new SortedSet<int> { 2, 1 };
    public SortedList<string, int> sortedList = new SortedList<string, int> { { "b", 2 }, { "a", 1 } };
    public SortedDictionary<string, int> sorted = new SortedDictionary<string, int> { { "b", 2 }, { "a", 1 } };
    public ArrayList old = new ArrayList { 1, "x" };
    public Hashtable table = new Hashtable { { "k", 1 } };
    public ObservableCollection<int> watched = new ObservableCollection<int> { 1 };
    public Shelf shelf = new Shelf { "book" };
}
[Serializable] public class Shelf : List<string> { }

static class Program {
    static void Main(string[] args) {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        if (args[0] == "write") { Write(args[1]); return; }
        for (var i = 1; i < args.Length; i++) {
            try { using (var file = File.OpenRead(args[i])) Print("", new BinaryFormatter().Deserialize(file), new List<object>()); }
            catch (Exception error) { Console.Write("FAILED " + error.GetBaseException().Message.Replace('\n', ' ')); }
            Console.WriteLine();
        }
    }

    static void Save(string path, object value, FormatterTypeStyle style = FormatterTypeStyle.TypesAlways) {
        using (var file = File.Create(path)) new BinaryFormatter { TypeFormat = style }.Serialize(file, value);
    }

    static void Write(string folder) {
        var hero = new Hero { hp = 30, held = new Item { name = "axe", count = 1 } };
        hero.pet = new Pet { name = "Rex", owner = hero };
        hero.sparse[290] = hero.held;
        Save(folder + "/hero.dat", hero);

        var bags = new Bags();
        var gem = new Item { name = "gem", count = 2 };
        bags.items.AddRange(new[] { new Item { name = "rope", count = 1, spare = gem }, gem, new Item { name = "rope" } });
        bags.favourite = gem;
        bags.stacks.Add(new Stack { item = new Item { name = "ore" }, label = "heavy" });
        bags.byId[7] = new Item { name = "key" };
        bags.queue.Dequeue();
        bags.queue.Enqueue("q4");
        Save(folder + "/bags.dat", bags);
        Save(folder + "/../../fixtures/items.dat", bags.items);
        using (var file = File.Create(folder + "/twice.dat")) {
            new BinaryFormatter().Serialize(file, "slot one");
            new BinaryFormatter().Serialize(file, gem);
        }
        Save(folder + "/untyped-texts.dat", new Pet { name = "Rex" }, FormatterTypeStyle.TypesWhenNeeded);
        Save(folder + "/untyped.dat", new Item { name = "axe", count = 1 }, FormatterTypeStyle.TypesWhenNeeded);
    }

    static void Print(string path, object value, List<object> open) {
        if (value is DateTime) Console.Write($"{path}={value:yyyy-MM-ddTHH:mm:ss.FFFFFFF} {((DateTime)value).Kind}\t");
        else if (value is Enum) Console.Write($"{path}={value:D}\t");
        else if (value is byte[]) Console.Write($"{path}={BitConverter.ToString((byte[])value).Replace("-", "").ToLower()}\t");
        else if (value == null || value is IConvertible || value is TimeSpan) Console.Write($"{path}={value ?? "null"}\t");
        else if (!open.Exists(outer => ReferenceEquals(outer, value))) {
            open.Add(value);
            var i = 0;
            if (value is IDictionary) foreach (DictionaryEntry entry in (IDictionary)value) {
                var key = entry.Key is Enum ? $"{entry.Key:D}" : entry.Key is Point ? $"{((Point)entry.Key).x},{((Point)entry.Key).y}" : entry.Key;
                Print($"{path}/{key}", ((IDictionary)value)[entry.Key], open);
            }
            else if (value is ISet<int> || value is ISet<string>) foreach (var item in (IEnumerable)value) Print($"{path}/{item ?? "null"}", item, open);
            else if (value is Stack<int>) foreach (var item in new Stack<int>((Stack<int>)value)) Print($"{path}/{i++}", item, open);
            else if (value is Array && ((Array)value).Rank == 2) foreach (var item in (Array)value) {
                var width = ((Array)value).GetLength(1);
                Print($"{path}/{i / width}/{i++ % width}", item, open);
            }
            else if (value is IEnumerable) foreach (var item in (IEnumerable)value) Print($"{path}/{i++}", item, open);
            else foreach (var field in value.GetType().GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
                Print($"{path}/{field.Name.TrimStart('<').Split('>')[0]}", field.GetValue(value), open);
            open.RemoveAt(open.Count - 1);
        }
    }
}
