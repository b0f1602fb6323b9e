(* A solution of Sah from the statement alone. It works backwards from the mates.

       fpc -Fu"$(gamecore sah include)" -FE. examples/sah_pascal.pas
       gamecore sah judge -- ./sah_pascal

   Squares are 0 (A1) to 63 (H8), and tables are indexed [white king, queen, black king]. *)
program QueenMate;

uses Sah;

type
  Square = 0..63;

var
  Touch: array[Square, Square] of Boolean;          { the squares are the same or adjacent }
  Steps: array[Square, 1..8] of Square;             { a king's moves }
  StepCount: array[Square] of Byte;
  Seen: array[Square, Square, Square] of Boolean;   { the queen attacks the third square }
  Escapes: array[Square, Square, Square] of Byte;   { Black's moves not yet known to lose }
  Best: array[Square, Square, Square] of String[3]; { White's move, once one is known to win }
  { Black to move and lost, shortest mate first. }
  Lost: array[1..64 * 64 * 64] of record King, Queen, Black: Square end;
  LostCount: LongInt;

procedure LearnRay(Queen, FileStep, RankStep: Integer);
var
  King, X, Y: Integer;
begin
  for King := 0 to 63 do
  begin
    X := Queen mod 8 + FileStep;
    Y := Queen div 8 + RankStep;
    while (X >= 0) and (X < 8) and (Y >= 0) and (Y < 8) and (8 * Y + X <> King) do
    begin
      Seen[King, Queen, 8 * Y + X] := True;
      Inc(X, FileStep);
      Inc(Y, RankStep);
    end;
  end;
end;

procedure LearnMoves;
var
  A, B: Integer;
begin
  for A := 0 to 63 do
    for B := 0 to 63 do
    begin
      Touch[A, B] := (Abs(A mod 8 - B mod 8) < 2) and (Abs(A div 8 - B div 8) < 2);
      if Touch[A, B] and (A <> B) then
      begin
        Inc(StepCount[A]);
        Steps[A, StepCount[A]] := B;
        LearnRay(A, B mod 8 - A mod 8, B div 8 - A div 8);
      end;
    end;
end;

procedure BlackLoses(King, Queen, Black: Square);
begin
  Inc(LostCount);
  Lost[LostCount].King := King;
  Lost[LostCount].Queen := Queen;
  Lost[LostCount].Black := Black;
end;

procedure FindMates;
var
  King, Queen, Black, Way: Integer;
begin
  for King := 0 to 63 do
    for Queen := 0 to 63 do
      for Black := 0 to 63 do
        if (Queen <> King) and (Queen <> Black) and not Touch[King, Black] then
        begin
          for Way := 1 to StepCount[Black] do
            if not Touch[King, Steps[Black, Way]] and not Seen[King, Queen, Steps[Black, Way]] then
              Inc(Escapes[King, Queen, Black]);
          if (Escapes[King, Queen, Black] = 0) and Seen[King, Queen, Black] then
            BlackLoses(King, Queen, Black);
        end;
end;

{ White wins here by moving Piece to Target, unless the position is illegal or already won. }
procedure WhiteWins(King, Queen, Black: Square; Piece: Char; Target: Square);
var
  Way, From: Integer;
begin
  if (Best[King, Queen, Black] <> '') or (Queen = King) or (Queen = Black)
    or Touch[King, Black] or Seen[King, Queen, Black] then Exit;
  Best[King, Queen, Black] := Piece + Chr(Ord('A') + Target mod 8) + Chr(Ord('1') + Target div 8);
  for Way := 1 to StepCount[Black] do
  begin
    From := Steps[Black, Way];
    if (From <> Queen) and not Touch[King, From] then
    begin
      Dec(Escapes[King, Queen, From]);
      if Escapes[King, Queen, From] = 0 then BlackLoses(King, Queen, From);
    end;
  end;
end;

procedure TakeBack(King, Queen, Black: Square);
var
  Way, From: Integer;
begin
  for Way := 1 to StepCount[King] do
    WhiteWins(Steps[King, Way], Queen, Black, 'R', King);
  for From := 0 to 63 do
    if Seen[King, Queen, From] then WhiteWins(King, From, Black, 'D', Queen);
end;

function SquareOf(Move: String): Square;
begin
  SquareOf := Ord(Move[2]) - Ord('A') + 8 * (Ord(Move[3]) - Ord('1'));
end;

var
  Start, Move: String;
  King, Queen, Black: Square;
  Next: LongInt;
begin
  Start := init;
  King := SquareOf(Copy(Start, 1, 3));
  Queen := SquareOf(Copy(Start, 4, 3));
  Black := SquareOf(Copy(Start, 7, 3));
  LearnMoves;
  FindMates;
  Next := 0;
  while Best[King, Queen, Black] = '' do
  begin
    Inc(Next);
    TakeBack(Lost[Next].King, Lost[Next].Queen, Lost[Next].Black);
  end;
  repeat
    Move := Best[King, Queen, Black];
    whitemove(Move);
    if Move[1] = 'R' then King := SquareOf(Move) else Queen := SquareOf(Move);
    Black := SquareOf(blackmove);
  until False;
end.
