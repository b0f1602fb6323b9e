(* The module of the contest Sah, for Free Pascal in any of its modes.

       fpc -Fu"$(gamecore sah include)" -FU. program.pas
       gamecore sah judge -- ./program

   -FU. puts the compiled unit in the current folder, as this one may be read-only.
   The unit holds no rules: each call goes to the referee over a pipe. *)
unit Sah;

{$MODE FPC} {$H-} {$I-}

interface

{ The white king, the queen and the black king, such as 'RA1DE3RD7'. Call it once, first. }
function init: String;

{ Moves the king ('RB1') or the queen ('DE4'). On mate it ends the program. }
procedure whitemove(S: String);

{ Black's reply, such as 'RC8'. }
function blackmove: String;

implementation

{ Not SysUtils, which would turn the program's run-time errors into exceptions. }
uses Dos;

const
  LongestParameter = 32;

var
  Calls, Replies: Text;
  Connected: Boolean = False;

procedure NeedReferee(Present: Boolean);
begin
  if (IOResult = 0) and Present then
    Exit;
  WriteLn(StdErr, 'sah: this program needs the referee. Run it as: gamecore sah judge -- PROGRAM');
  Halt(2);
end;

procedure AssignPipe(var Pipe: Text; Variable: String);
begin
  NeedReferee(GetEnv(Variable) <> '');
  Assign(Pipe, GetEnv(Variable));
end;

procedure Connect;
begin
  { Reading comes first: where no pipe exists, writing would make a file. }
  AssignPipe(Replies, 'GAMECORE_SAH_REPLIES');
  Reset(Replies);
  AssignPipe(Calls, 'GAMECORE_SAH_CALLS');
  Rewrite(Calls);
  NeedReferee(True);
  Connected := True;
end;

{ Makes one call and returns the reply's text, or ends the program if the game is over. }
function Call(Name, Parameter: String): String;
var
  Reply: String;
  Symbol: Char;
  PendingError: Word;
begin
  { An error that the program has not yet collected would stop all our input and output. }
  PendingError := IOResult;
  { Prints that are still in a buffer would be lost if the program were killed. }
  Flush(Output);
  InOutRes := 0;
  if not Connected then
    Connect;
  Write(Calls, Name);
  for Symbol in Copy(Parameter, 1, LongestParameter) do
    if Symbol in [' '..'~'] then
      Write(Calls, Symbol)
    else
      Write(Calls, '\x', LowerCase(HexStr(Ord(Symbol), 2)));
  Write(Calls, #10);
  Flush(Calls);
  ReadLn(Replies, Reply);
  NeedReferee(Reply <> '');
  if Reply = 'won' then
    Halt(0);
  if Reply = 'lost' then
    Halt(1);
  InOutRes := PendingError;
  Call := Copy(Reply, Length('ok ') + 1, Length(Reply));
end;

function init: String;
begin
  init := Call('init', '');
end;

procedure whitemove(S: String);
begin
  Call('whitemove ', S);
end;

function blackmove: String;
begin
  blackmove := Call('blackmove', '');
end;

end.
